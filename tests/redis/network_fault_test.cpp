#include <sys/time.h>

#include <csignal>

#include "redis/proxy.h"
#include "redis/server_test.h"
#include "support/once_available.h"

namespace tenure::test {
namespace {

using enum Proxy::Fault;

class NetworkFaults : public ServerTest {
 protected:
  void SetUp() override {
    ServerTest::SetUp();
    if (IsSkipped()) return;
    proxy = std::make_unique<Proxy>(server->port());
    proxied = Store::open(proxy->url());
  }

  std::shared_ptr<Store> open_impatient() {
    return once_available([&] { return Store::open(proxy->url() + "?timeout=300ms"); });
  }

  std::unique_ptr<Proxy> proxy;
  std::shared_ptr<Store> proxied;
};

TEST_F(NetworkFaults, ACommandOrABatchIsOneRoundTrip) {
  const int before = proxy->requests();
  proxied->increment("k");
  guarded_increment(*proxied, "k");
  EXPECT_EQ(proxy->requests() - before, 2);
}

TEST_F(NetworkFaults, AWriteWhoseReplyIsLostHappensOnce) {
  store->call(Op::rpush, "list", "a", "b", "c");
  const std::vector<std::function<void()>> writes{
      [&] { proxied->increment("count"); }, [&] { guarded_increment(*proxied, "count"); },
      [&] { proxied->call(Op::rpush, "list", "d"); }, [&] { proxied->call(Op::lpop, "list"); }};
  for (const auto& write : writes) {
    proxied->contains("count");  // Connects, so that the fault hits the write.
    proxy->spoil_next(drop_reply);
    EXPECT_THROW(write(), OutcomeUnknown);
  }
  EXPECT_EQ(proxied->get("count"), "2");
  EXPECT_EQ(outcome(*proxied, Op::lrange, "list", 0, -1), "['b', 'c', 'd']");
}

TEST_F(NetworkFaults, AReadWhoseReplyIsSpoiledIsRepeated) {
  store->call(Op::mset, "first", "1", "second", "2");
  for (const Proxy::Fault fault : {drop_reply, garble_reply, double_reply, trickle_reply}) {
    proxy->spoil_next(fault);
    EXPECT_EQ(outcome(*proxied, Op::mget, "first", "absent"), "['1', nil]");
    EXPECT_EQ(proxied->get("second"), "2");
  }
}

TEST_F(NetworkFaults, ALostHandshakeWritesNothing) {
  const auto unpooled = Store::open(proxy->url() + "?idle_connections=0");
  proxy->spoil_next(drop_reply);
  EXPECT_THROW(unpooled->increment("count"), Unavailable);
  EXPECT_EQ(unpooled->increment("count"), 1);
}

TEST_F(NetworkFaults, ALateReplyIsNotTakenForTheNext) {
  store->call(Op::mset, "first", "1", "second", "2");
  const auto impatient = open_impatient();
  proxy->spoil_next(hold_reply);
  EXPECT_ERROR(impatient->get("first"), Unavailable, "no answer in 300ms");
  EXPECT_EQ(once_available([&] { return impatient->get("second"); }), "2");
}

TEST_F(NetworkFaults, AWriteThatTimesOutHasAnUnknownOutcome) {
  const auto impatient = open_impatient();
  proxy->spoil_next(hold_reply);
  EXPECT_THROW(impatient->increment("count"), OutcomeUnknown);
  EXPECT_TRUE(eventually([&] { return store->get("count") == "1"; }));
}

TEST_F(NetworkFaults, APeerThatLeavesDuringALargeWriteRaisesNoSignal) {
  ASSERT_EQ(std::signal(SIGPIPE, SIG_DFL), SIG_DFL);
  proxy->spoil_next(cut_request);
  // It is larger than the sockets' buffers, so the client knows that it did not arrive whole.
  const std::string value(size_t{48} << 20U, 'x');
  EXPECT_EQ(proxied->call(Op::append, "k", Borrowed{value})[0].integer(), std::ssize(value));
  EXPECT_EQ(std::signal(SIGPIPE, SIG_DFL), SIG_DFL);
}

TEST_F(NetworkFaults, SignalsDisturbNeitherCallsNorTimeouts) {
  const Listener silent;
  Process child([&] {
    struct sigaction action{};
    action.sa_handler = [](int /*signal*/) {};
    sigaction(SIGALRM, &action, nullptr);
    const itimerval often{{0, 200}, {0, 200}};
    setitimer(ITIMER_REAL, &often, nullptr);

    const auto unpooled = Store::open(server->url() + "?idle_connections=0");
    for (int i = 0; i < 100; ++i) unpooled->increment("count");
    unpooled->set("large", std::string(8'000'000, 'x'));
    const std::string url = "redis://127.0.0.1:" + std::to_string(silent.port()) + "?timeout=50ms";
    std::puts(message_of<Unavailable>([&] { Store::open(url); }).c_str());
    return 0;
  });
  const ProcessResult result = child.wait();
  EXPECT_EQ(result.err, "");
  EXPECT_MENTIONS(result.out, "no answer in 50ms");
  EXPECT_EQ(store->get("count"), "100");
}

}  // namespace
}  // namespace tenure::test
