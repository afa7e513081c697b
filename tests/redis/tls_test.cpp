#include <sys/socket.h>
#include <tenure/tenure.h>
#include <unistd.h>

#include <future>
#include <thread>

#include "redis/server_test.h"
#include "support/loopback.h"
#include "support/managed_redis.h"
#include "support/once_available.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

class Tls : public ::testing::Test {
 protected:
  void SetUp() override {
    TENURE_REQUIRE_REDIS();
    managed = std::make_unique<ManagedRedis>();
    url = managed->url() + "?" + managed->trust();
    store = Store::open(url);
  }

  std::vector<std::string> command(const std::vector<std::string>& words) const {
    return managed->server.command(words);
  }

  std::unique_ptr<ManagedRedis> managed;
  std::string url;
  std::shared_ptr<Store> store;
};

TEST_F(Tls, TrustsOnlyTheAuthorityGiven) {
  EXPECT_MENTIONS(refusal_of(managed->url()), "not trusted");
  const Certificates other("IP:127.0.0.1");
  EXPECT_MENTIONS(refusal_of(managed->url() + "?tls_ca=" + other.authority()), "not trusted");
}

TEST_F(Tls, ChecksTheHostNameOrAddress) {
  EXPECT_NO_THROW(Store::open(managed->url("localhost") + "?" + managed->trust()));
  const ManagedRedis other("DNS:redis.test");
  const std::string trust = "?" + other.trust();
  EXPECT_MENTIONS(refusal_of(other.url() + trust), "IP address mismatch");
  EXPECT_MENTIONS(refusal_of(other.url("localhost") + trust), "hostname mismatch");
  EXPECT_NO_THROW(Store::open(other.url() + trust + "&tls_server_name=redis.test"));
}

TEST_F(Tls, ShowsAClientCertificate) {
  command({"CONFIG", "SET", "tls-auth-clients", "yes"});
  EXPECT_THROW(Store::open(url), Unavailable);
  const std::string with_certificate = url + "&tls_cert=" + managed->certificates.certificate();
  EXPECT_NO_THROW(Store::open(with_certificate + "&tls_key=" + managed->certificates.key()));
  const Certificates other("DNS:other.test");
  EXPECT_MENTIONS(refusal_of(with_certificate + "&tls_key=" + other.key()), "as the TLS key");
  EXPECT_MENTIONS(refusal_of(url + "&tls_key=" + other.key()), "needs tls_cert");
  EXPECT_MENTIONS(refusal_of(url + "&tls_cert=" + other.key() + ".absent"), "No such file");
}

TEST_F(Tls, NamesTheHostAndNeverFallsBackToPlainText) {
  const Listener silent;
  const std::string port = std::to_string(silent.port());
  EXPECT_THROW(Store::open("rediss://:secret@127.0.0.1:" + port +
                           "?timeout=1s&tls_server_name=redis.test&" + managed->trust()),
               Unavailable);
  const int client = accept(silent.descriptor(), nullptr, nullptr);
  std::string heard(8192, '\0');
  EXPECT_GT(recv(client, heard.data(), heard.size(), MSG_WAITALL), 0);
  close(client);
  EXPECT_NE(heard.find("redis.test"), std::string::npos);
  EXPECT_EQ(heard.find("secret"), std::string::npos);

  const RedisServer plain({.tcp = true});
  EXPECT_THROW(Store::open("rediss://127.0.0.1:" + std::to_string(plain.port()) + "?timeout=300ms"),
               Unavailable);
  EXPECT_EQ(plain.info("cmdstat_hello"), "");
  EXPECT_MENTIONS(refusal_of(plain.url() + "?" + managed->trust()), "'tls_ca'");
}

TEST_F(Tls, CarriesLargeValuesAndRaisesNoSignalWhenThePeerLeaves) {
  const std::string large(16 << 20, 'x');
  store->set("tenure:large", large);
  EXPECT_TRUE(store->get("tenure:large") == large);
  command({"CONFIG", "SET", "client-query-buffer-limit", "1mb"});
  EXPECT_THROW(store->set("tenure:other", large), Error);
  EXPECT_FALSE(store->contains("tenure:other"));
}

TEST_F(Tls, AClosedConnectionAndAForkGoUnnoticed) {
  command({"CLIENT", "KILL", "USER", "app"});
  EXPECT_EQ(store->increment("tenure:count"), 1);
  EXPECT_EQ(
      Process([&] { return static_cast<int>(store->increment("tenure:count")); }).wait().status, 2);
  EXPECT_EQ(store->increment("tenure:count"), 3);
}

TEST_F(Tls, AWaitEndsAtItsTimeoutOnAPushOrOnRequest) {
  const auto blocked = [&](const char* count) {
    return eventually([&] { return managed->server.info("blocked_clients") == count; });
  };
  store->wait("tenure:list", 20ms, {});
  ASSERT_TRUE(blocked("0"));
  {
    const std::jthread stopped(
        [&](const std::stop_token& stop) { store->wait("tenure:list", 1h, stop); });
    EXPECT_TRUE(blocked("1"));
  }
  ASSERT_TRUE(blocked("0"));
  auto woken = std::async(std::launch::async, [&] { store->wait("tenure:list", 1min, {}); });
  EXPECT_TRUE(blocked("1"));
  store->call(Op::rpush, "tenure:list", "a");
  EXPECT_EQ(woken.wait_for(30s), std::future_status::ready);
}

TEST_F(Tls, ASilentServerTimesOut) {
  const auto impatient = once_available([&] { return Store::open(url + "&timeout=2s"); });
  command({"CLIENT", "PAUSE", "60000", "WRITE"});
  EXPECT_THROW(impatient->increment("tenure:count"), OutcomeUnknown);
  command({"CLIENT", "UNPAUSE"});
}

using Managed = Tls;

TEST_F(Managed, TheDocumentedUserIsDeniedNothingAndOtherKeysStayAsTheyAre) {
  command({"SET", "theirs", "text", "EX", "86400"});
  command({"RPUSH", "app:{shop:main}:raw:orphan", "1"});
  const Domain domain = Domain::open(store, "shop");
  const Namespace ns = domain.ensure_namespace("main");
  ns.set("tree", from_json("[[1], [2]]"), Policy::ttl(1min));
  EXPECT_TRUE(ns.lock("job").unlock());
  ns.grant_lease(1min).revoke();
  managed->server.advance(2min);
  domain.expire_step(1000);
  store->expire_step(1000);
  domain.run_gc();
  EXPECT_TRUE(domain.check().empty());
  domain.destroy();
  EXPECT_EQ(store->stats().keys, 2U);
  EXPECT_EQ(command({"EXISTS", "theirs", "app:{shop:main}:raw:orphan"}).at(0), "2");
  EXPECT_EQ(command({"ACL", "LOG"}), std::vector<std::string>{});
  EXPECT_THROW(store->get("theirs"), InvalidArgument);
  EXPECT_MENTIONS(command({"ACL", "DRYRUN", "app", "CONFIG", "GET", "*"}).at(0), "no permissions");
}

}  // namespace
}  // namespace tenure::test
