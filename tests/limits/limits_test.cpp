#include <gtest/gtest.h>

#include "limits/refusals.h"
#include "limits/stack_use.h"
#include "support/backend.h"
#include "support/redis_server.h"

namespace tenure::test {
namespace {

// The tests that fork come first, before any store has started a thread.

void expect_refusal(const Refusal& refusal, const std::string& url) {
  const Outcome outcome = try_capped(refusal, url);
  EXPECT_EQ(outcome.fault, "") << refusal.name;
  EXPECT_LT(outcome.texts_read, 25'000U) << refusal.name;
}

TEST(Refusals, EveryWayInIsRefusedUnderAMemoryCapBeforeAnyWrite) {
  for (const Refusal& refusal : quick_refusals()) expect_refusal(refusal, "memory:");
}

TEST(Refusals, RedisSendsLittleOfASnapshotThatIsRefused) {
  TENURE_REQUIRE_REDIS();
  const RedisServer server;
  int tried = 0;
  for (const Refusal& refusal : quick_refusals()) {
    if (!refusal.name.starts_with("a snapshot")) continue;
    server.command({"FLUSHALL"});
    expect_refusal(refusal, server.url());
    ++tried;
  }
  EXPECT_GT(tried, 0);
}

TEST(Refusals, TheCommandStopsReadingAtTheLimit) {
  for (const CommandRefusal& refusal : command_refusals()) {
    EXPECT_EQ(try_capped(refusal).fault, "") << refusal.name;
  }
}

TEST(SharedValues, CompareWithoutBeingExpanded) {
  const Value value = tower(512, 2);
  EXPECT_TRUE(value == tower(512, 2));
  EXPECT_TRUE(std::is_eq(value <=> tower(512, 2)));
  const Value less = Array{tower(500, 2), 1};
  const Value more = Array{tower(500, 2), 2};
  EXPECT_TRUE(less != more && less < more && more > less);
}

class BelowLimits : public BackendTest {
 protected:
  Namespace open() {
    counter = std::make_shared<WorkCounter>(store);
    return Domain::open(counter, "limits").ensure_namespace("main");
  }

  std::shared_ptr<WorkCounter> counter;
};
TENURE_ON_BACKENDS(BelowLimits, "memory", "redis");

TEST_P(BelowLimits, TheDeepestValueFitsASmallStack) {
  // Frames are several times larger without optimisation, and again under a sanitizer.
  EXPECT_LT(stack_for_deepest_value(open()), size_t{is_sanitized() ? 8U : 1U} << 20U);
}

TEST_P(BelowLimits, ContainersOfSeveralPagesAreReadWholeAndOnce) {
  const Namespace ns = open();
  const Value value = Array{counting_list(16'384), counting_list(16'385), counting_set(35'000),
                            counting_dict(35'000)};
  ns.set("x", value);
  counter->texts_read = 0;
  EXPECT_TRUE(ns["x"].snapshot() == value);
  EXPECT_LT(counter->texts_read, 16'384 + 16'385 + 3 * 35'000U + 1000);
}

TEST_P(BelowLimits, AHugeListComesInPages) {
  const Namespace ns = open();
  const Value value = counting_list(500'001);
  ns.set("x", value);
  EXPECT_TRUE(ns["x"].snapshot() == value);
  EXPECT_LE(counter->longest_reply, 250'000U);
}

TEST_P(BelowLimits, ASnapshotBuildsASharedChildOnce) {
  const Namespace ns = open();
  ns.set("x", Array(std::vector<Value>(2000, Value::shared(counting_list(9999)))));
  const Array copy = ns.list("x").snapshot();
  ASSERT_EQ(copy.size(), 2000U);
  EXPECT_EQ(copy[0], counting_list(9999));
  EXPECT_EQ(&copy[0].as<Array>(), &copy[1999].as<Array>());
  ns.list("x").push_back(0);
  EXPECT_THROW(ns.list("x").snapshot(), LimitExceeded);
}

TEST_P(BelowLimits, IntersectingReadsOnlyTheOperand) {
  const Namespace ns = open();
  ns.set("x", counting_set(5000), Policy::ttl(std::chrono::hours(1)));
  counter->texts_read = 0;
  ns.set_of("x").intersect(ValueSet{-1, 7});
  EXPECT_LT(counter->texts_read, 100U);
  EXPECT_EQ(ns.set_of("x").snapshot(), ValueSet{7});
  EXPECT_EQ(store->ttl("tenure:{limits:main}:raw:x").state, KeyTtl::State::expiring);
}

// Runs `change` once, before the second batch that has only guards.
class ChangeBetweenChecks final : public StoreWrapper {
 public:
  ChangeBetweenChecks(std::shared_ptr<Store> inner, std::function<void()> change)
      : StoreWrapper(std::move(inner)), change_(std::move(change)) {}

  void execute(const BatchView& batch, Replies& replies) override {
    if (batch.commands.empty() && ++checks_ == 2) change_();
    StoreWrapper::execute(batch, replies);
  }

 private:
  std::function<void()> change_;
  std::atomic<int> checks_ = 0;
};

TEST(ManyContainers, ASnapshotIsCheckedInPiecesAndEachCanStartItOver) {
  const auto store = Store::open("memory:?active_expiry=off");
  const Namespace ns = Domain::open(store, "limits").ensure_namespace("main");
  const Value expected = Array(std::vector<Value>(10'100, Array{}));
  ns.set("x", expected);
  // Giving every row a new `rev` at once stands for changes, and reaches whichever piece is last.
  const auto watched = std::make_shared<ChangeBetweenChecks>(store, [&] {
    Batch batch;
    for (const std::string& key : keys_of(*store, "*:obj:~*")) batch.add(Op::hset, key, "rev", "1");
    store->run(batch);
  });
  const auto counter = std::make_shared<WorkCounter>(watched);
  const List list = Domain::open(counter, "limits").get_namespace("main").list("x");
  counter->texts_read = 0;
  EXPECT_TRUE(Value(list.snapshot()) == expected);
  // One attempt reads each row's slot, its entry among the members, its head, owner and time.
  EXPECT_GT(counter->texts_read, 2 * 5 * 10'100U);
}

}  // namespace
}  // namespace tenure::test
