#include <future>
#include <thread>

#include "contract/observing.h"
#include "sandbox_test.h"
#include "support/process.h"

namespace tenure::test {
namespace {

class Advancing : public SandboxTest {
 protected:
  // Exact, except that on Redis up to a minute of real time may have passed as well.
  static ::testing::AssertionResult is_about(Millis actual, Millis expected) {
    if (abs(actual - expected) <= (on_redis() ? 1min : 0min)) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << format_duration(actual);
  }
  Millis left(const std::string& name) const { return ns().object(name).remaining_ttl().value(); }
  std::vector<std::string> keys() const { return contract::keys_of(*box->store()); }
};
TENURE_IN_EVERY_SANDBOX(Advancing);

TEST_P(Advancing, ATtlEndsAtItsDeadline) {
  ns().set("otp", "493021", Policy::ttl(5h));
  ns().set("kept", 1);
  box->advance(2h);
  EXPECT_TRUE(is_about(left("otp"), 3h));
  box->advance(3h);
  EXPECT_EQ(ns().names(), std::vector<std::string>{"kept"});
}

TEST_P(Advancing, AChangeRenewsASlidingTree) {
  ns().set("cart", Map{{"items", Array{}}}, Policy::sliding(60min));
  box->advance(45min);
  ns()["cart"]["items"].push_back("tea");
  box->advance(45min);
  EXPECT_TRUE(is_about(left("cart"), 15min));
  box->advance(15min);
  EXPECT_FALSE(ns().contains("cart"));
}

TEST_P(Advancing, AFixedDeadlineMeansTheSameBeforeAndAfter) {
  const Policy noon = Policy::until(box->now() + 10h);
  ns().set("early", 1, noon);
  ns().set("tree", Map{{"items", Array{}}}, noon);
  const List items = ns().dict("tree").list("items");
  box->advance(4h);
  ns().set("late", 1, noon);
  ns().set("early", 2);
  items.push_back(Map{{"n", 1}});
  for (const char* name : {"early", "late", "tree"}) {
    EXPECT_EQ(ns().object(name).policy(), noon);
    EXPECT_TRUE(is_about(left(name), 6h)) << name;
  }
  EXPECT_EQ(box->domain().check(), std::vector<Problem>{});
  box->advance(6h);
  EXPECT_THROW(ns().set("too late", 1, noon), InvalidArgument);
  EXPECT_EQ(ns().names(), std::vector<std::string>{});
}

TEST_P(Advancing, NowAndTimestampsMove) {
  const TimePoint start = box->now();
  ns().set("n", 1);
  box->advance(24h);
  ns().increment("n");
  EXPECT_TRUE(is_about(box->now() - start, 24h));
  EXPECT_TRUE(is_about(box->store()->now() - start, 24h));
  EXPECT_TRUE(is_about(ns().object("n").created_at() - start, 0h));
  EXPECT_TRUE(is_about(ns().object("n").updated_at() - start, 24h));
}

TEST_P(Advancing, OnlyExpiryStepsReclaimATree) {
  const std::vector<std::string> before = keys();
  box->advance(1h);
  ns().set("tree", Map{{"a", Array{1}}, {"b", Array{2}}}, Policy::ttl(1h));
  box->advance(30min);
  EXPECT_EQ(box->domain().expire_step(100).removed, 0U);
  box->advance(30min);
  EXPECT_FALSE(box->store()->settings().active_expiry);
  EXPECT_NE(keys(), before);
  EXPECT_GT(box->domain().expire_step(100).removed, 0U);
  EXPECT_EQ(keys(), before);
}

TEST_P(Advancing, EveryFormOfAStoresDeadlineFollows) {
  box->advance(1000h);
  Store& store = *box->store();
  const int64_t seconds = (box->now() + 2h).time_since_epoch() / 1s;
  const int64_t millis = seconds * 1000;
  const std::vector<std::string> names{"a", "b", "c", "d", "e", "f"};
  for (const std::string& name : names) store.set(name, "v");
  store.call(Op::expireat, "a", seconds);
  store.call(Op::pexpireat, "b", millis);
  store.call(Op::set, "c", "PXAT", "exat", seconds);
  store.call(Op::set, "d", "v", "XX", "PXAT", millis);
  store.call(Op::getex, "e", "EXAT", seconds);
  store.call(Op::getex, "f", "pxat", millis);
  box->advance(1h);
  for (const std::string& name : names) {
    Batch batch;
    batch.guard(expect::equals(std::to_string(millis)), Op::pexpiretime, name);
    batch.add(Op::expiretime, name);
    EXPECT_EQ(contract::outcome(store, batch), std::to_string(seconds)) << name;
    batch.guard(expect::equals("-1"), Op::pexpiretime, name);
    EXPECT_EQ(contract::outcome(store, batch), "guard 1 found " + std::to_string(millis));
  }
  box->advance(1h);
  for (const std::string& name : names) EXPECT_FALSE(store.contains(name)) << name;
}

TEST_P(Advancing, ThousandsOfKeysEachMoveOnce) {
  Batch batch;
  for (int i = 0; i < 2500; ++i) batch.add(Op::set, "k" + std::to_string(i), "v", "EX", 7200);
  box->store()->run(batch);
  box->advance(90min);
  EXPECT_EQ(contract::keys_of(*box->store(), "k*").size(), 2500U);
  box->advance(30min);
  EXPECT_EQ(contract::keys_of(*box->store(), "k*").size(), 0U);
}

TEST_P(Advancing, AStepOutOfRangeIsRefusedAndTheLongestWorks) {
  ns().set("n", 1, Policy::ttl(Lifetime::longest));
  EXPECT_THROW(box->advance(-1ms), InvalidArgument);
  EXPECT_THROW(box->advance(Millis::max()), InvalidArgument);
  box->advance(0s);
  EXPECT_TRUE(ns().contains("n"));
  box->advance(Lifetime::longest);
  EXPECT_FALSE(ns().contains("n"));
  ns().set("n", 1, Policy::ttl(1h));
  EXPECT_TRUE(is_about(left("n"), 1h));
}

TEST_P(Advancing, AForkedChildIsRefused) {
  ns().set("n", 1, Policy::ttl(1h));
  Process child([&] {
    box->advance(1h);
    return 0;
  });
  EXPECT_NE(child.wait().err.find("only the process that made"), std::string::npos);
  EXPECT_TRUE(is_about(left("n"), 1h));
}

TEST_P(Advancing, AChildThatIsForkedDuringAnAdvanceCanLock) {
  const auto listener = std::make_shared<Clock::JumpListener>([&](Millis) {
    Process child([&] { return ns().try_lock("job") ? 0 : 2; });
    ASSERT_TRUE(eventually([&] { return !child.running(); }));
    EXPECT_EQ(child.wait().status, 0) << child.err();
  });
  box->store()->settings().clock->announce_jumps_to(listener);
  box->advance(1h);
}

TEST_P(Advancing, AnotherSandboxIsUntouched) {
  const Sandbox other({.backend = GetParam(), .domain = "test"});
  EXPECT_EQ(other.domain().namespaces(), std::vector<std::string>{});
  const Namespace theirs = other.domain().ensure_namespace("main");
  theirs.set("n", 1, Policy::ttl(1h));
  box->advance(2h);
  box->store()->inject(Fault::unavailable());
  EXPECT_TRUE(theirs.contains("n"));
}

TEST_P(Advancing, AStoreOpenedByUrlHasTheSameDataAndTime) {
  box->advance(5h);
  opened_by_url().set("n", 1, Policy::until(box->now() + 2h));
  const Namespace reader = opened_by_url("?read_only=true");
  EXPECT_THROW(reader.set("n", 2), StorageError);
  box->advance(1h);
  EXPECT_TRUE(is_about(reader.object("n").remaining_ttl().value(), 1h));
  box->advance(1h);
  EXPECT_FALSE(reader.contains("n"));
  EXPECT_FALSE(Store::open(box->url())->settings().active_expiry);
}

TEST_P(Advancing, LiveHoldersKeepTheirLocksAndLeases) {
  for (const Namespace& client : {ns(), opened_by_url()}) {
    const Lock lock = client.lock("job");
    const Lease lease = client.grant_lease(30s);
    client.set("tied", Map{{"items", Array{1}}}, lease);
    for (const Millis step : {Millis(29s), Millis(30s), Millis(24h)}) {
      box->advance(step);
      box->domain().run_gc();
      EXPECT_FALSE(lock.lost());
      EXPECT_FALSE(lease.lost());
      EXPECT_EQ(ns()["tied"]["items"].snapshot(), Value(Array{1}));
    }
  }
}

TEST_P(Advancing, ThreadsMayWorkAndAdvanceAtOnce) {
  const Lock lock = ns().lock("job");
  ns().set("tree", Map{{"items", Array{}}}, Policy::ttl(1000h));
  const List items = ns().dict("tree").list("items");
  const auto work = [&] {
    for (int i = 0; i < 50; ++i) {
      items.push_back(Map{{"n", i}});
      box->advance(1h);
    }
  };
  std::jthread other(work);
  work();
  other.join();
  EXPECT_EQ(items.size(), 100U);
  EXPECT_TRUE(is_about(left("tree"), 900h));
  EXPECT_FALSE(lock.lost());
}

TEST_P(Advancing, ThreadsThatTakeTheirFirstLockDuringAnAdvanceKeepIt) {
  std::optional<Lock> lock;
  std::future<void> locked;
  // It holds the advance up after its announcement. The thread may lock now, or wait for the jump.
  const auto listener = std::make_shared<Clock::JumpListener>([&](Millis) {
    locked = std::async(std::launch::async, [&] { lock = opened_by_url().lock("job"); });
    locked.wait_for(200ms);
  });
  box->store()->settings().clock->announce_jumps_to(listener);
  box->advance(1h);
  locked.get();
  EXPECT_FALSE(lock.value().lost());
}

using Abandoning = SandboxTest;
TENURE_IN_EVERY_SANDBOX(Abandoning);

TEST_P(Abandoning, ALockStandsUntilItsTimeIsUpAndItsThreadCanLockAgain) {
  uint64_t token = 0;
  {
    Lock lock = ns().lock("job", {.ttl = 1h});
    box->advance(5h);
    token = lock.token();
    abandon(lock);
    EXPECT_TRUE(lock.lost());
    EXPECT_FALSE(lock.unlock());
    box->advance(30min);
  }
  EXPECT_FALSE(ns().try_lock("job"));
  box->advance(30min);
  EXPECT_GT(ns().try_lock("job").value().token(), token);
}

TEST_P(Abandoning, ALeasesObjectsStayUntilItsTimeIsUp) {
  {
    Lease lease = opened_by_url().grant_lease(1h);
    ns().set("leader", "ada", lease);
    abandon(lease);
    EXPECT_TRUE(lease.lost());
    lease.revoke();
    box->advance(30min);
  }
  EXPECT_TRUE(ns().contains("leader"));
  box->advance(30min);
  EXPECT_FALSE(ns().contains("leader"));
}

TEST_P(Abandoning, ItAsksNothingOfTheStoreAndLeavesOtherHoldersAlone) {
  Lock first = ns().lock("job", {.ttl = 1h});
  const Lock kept = ns().lock("other", {.ttl = 1h});
  box->store()->inject(Fault::unavailable().times(1));
  abandon(first);
  EXPECT_EQ(box->store()->calls_struck(), 0U);
  box->store()->heal();
  box->advance(1h);
  const Lock second = ns().lock("job");
  abandon(first);
  const Lock moved = std::move(first);
  abandon(first);  // NOLINT(bugprone-use-after-move): an empty guard is left as it is.
  EXPECT_FALSE(second.lost());
  EXPECT_FALSE(kept.lost());
}

}  // namespace
}  // namespace tenure::test
