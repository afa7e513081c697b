#include <tenure/faulty_store.h>

#include <thread>

#include "objects/objects.h"
#include "support/counting_store.h"
#include "support/process.h"

namespace tenure::test {
namespace {

class Locks : public ObjectTest {
 protected:
  // Asks from another thread, as locking twice in one throws.
  bool is_locked(const std::string& name) const {
    bool locked = false;
    std::jthread([&] { locked = !ns.try_lock(name); }).join();
    return locked;
  }

  Millis time_left() const { return Millis(store->call(Op::pttl, data_keys().at(0))[0].integer()); }
};

TEST_P(Locks, AGuardHoldsANameThatNeedNotExist) {
  {
    const Lock lock = ns.lock("job");
    EXPECT_TRUE(is_locked("job"));
    EXPECT_FALSE(is_locked("other"));
    EXPECT_FALSE(lock.lost());
    EXPECT_TRUE(ns.names().empty());
    EXPECT_TRUE(is_consistent());
  }
  EXPECT_FALSE(is_locked("job"));
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Locks, AMovedGuardTakesTheLockAlong) {
  Lock lock = ns.lock("a");
  lock = ns.lock("b");
  EXPECT_FALSE(is_locked("a"));
  EXPECT_TRUE(is_locked("b"));
  EXPECT_TRUE(lock.unlock());
  EXPECT_FALSE(lock.unlock());
  EXPECT_TRUE(lock.lost());
}

TEST_P(Locks, AreAdvisoryAndOutlastClearingAndGc) {
  ns.set("job", Array{});
  const Lock lock = ns.object("job").lock();
  through(store).list("job").push_back(1);
  ns.clear();
  domain.run_gc();
  EXPECT_TRUE(is_locked("job"));
  EXPECT_FALSE(lock.lost());
}

TEST_P(Locks, GoByCanonicalName) {
  ns.set("tree", Map{{"inner", Array{}}});
  ns.set("alias", ns.dict("tree"));
  ns.set("inner", ns.dict("tree").list("inner"));
  {
    const Lock lock = ns.lock("alias");
    EXPECT_TRUE(is_locked("tree"));
    EXPECT_FALSE(is_locked("inner"));
    EXPECT_ERROR((void)ns.object("alias").lock(), InvalidArgument, "this thread");
  }
  const Lock lock = ns.dict("tree").list("inner").lock();
  EXPECT_TRUE(is_locked("inner"));
  EXPECT_FALSE(is_locked("alias"));
}

TEST_P(Locks, LockingTwiceInOneThreadThrows) {
  const Lock lock = ns.lock("job");
  EXPECT_ERROR((void)ns.lock("job"), InvalidArgument, "job", "this thread");
  EXPECT_ERROR(through(store).try_lock("job"), InvalidArgument, "this thread");
  EXPECT_FALSE(lock.lost());
}

TEST_P(Locks, LiveThirtySecondsUnlessTheDomainOrTheCallSaysOtherwise) {
  Lock lock = ns.lock("job");
  EXPECT_TRUE(time_left() > 15s && time_left() <= 30s);
  lock.unlock();
  const Namespace patient =
      Domain::open(store, "shop", {.lock = {.ttl = 1h}}).get_namespace("main");
  lock = patient.lock("job");
  EXPECT_TRUE(time_left() > 59min && time_left() <= 1h);
  lock.unlock();
  lock = patient.lock("job", {.ttl = 2h});
  EXPECT_GT(time_left(), 119min);
}

TEST_P(Locks, RenewThemselves) {
  const Lock lock = ns.lock("job", {.ttl = 1500ms});
  store->call(Op::pexpireat, data_keys().at(0), NowPlus{1h});
  EXPECT_TRUE(eventually([&] { return time_left() <= 1500ms; }));
  EXPECT_FALSE(lock.lost());
}

TEST_P(Locks, AHolderThatWasCutOffCanTellAndCannotReleaseItsSuccessor) {
  const auto link = std::make_shared<FaultyStore>(store);
  Lock first = through(link).lock("job", {.ttl = 1h});
  link->inject(Fault::unavailable());
  EXPECT_FALSE(first.lost());
  advance(61min);
  const Lock second = ns.lock("job");
  link->heal();
  EXPECT_TRUE(first.lost());
  EXPECT_FALSE(first.unlock());
  EXPECT_FALSE(second.lost());
  EXPECT_GT(second.token(), first.token());
}

TEST_P(Locks, DuringAnOutageTheLastRenewalDecides) {
  const auto link = std::make_shared<FaultyStore>(store);
  const Lock lock = through(link).lock("job", {.ttl = 50ms});
  link->inject(Fault::unavailable());
  EXPECT_TRUE(eventually([&] { return lock.lost(); }));
}

TEST_P(Locks, UnlockCanBeRepeatedAfterAnOutage) {
  const auto link = std::make_shared<FaultyStore>(store);
  Lock lock = through(link).lock("job");
  link->inject(Fault::unavailable());
  EXPECT_THROW(lock.unlock(), Unavailable);
  EXPECT_TRUE(is_locked("job"));
  link->heal();
  EXPECT_TRUE(lock.unlock());
  EXPECT_FALSE(is_locked("job"));
}

TEST_P(Locks, ALostReplyDoesNotLeaveALockThatNobodyHolds) {
  const auto link = std::make_shared<FaultyStore>(store);
  const Namespace client = through(link);
  const Fault lost_reply = Fault::outcome_unknown(Fault::Write::applied).times(1);
  link->inject(lost_reply);
  EXPECT_TRUE(client.lock("job").unlock());
  link->inject(lost_reply);
  EXPECT_TRUE(client.lock("job", {.wait = 0s}).unlock());
  link->inject(lost_reply);
  EXPECT_TRUE(client.try_lock("job").value().unlock());
  EXPECT_EQ(link->calls_struck(), 3);
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Locks, TokensGrowAcrossDeletionOfTheNamespace) {
  uint64_t last = 0;
  for (int round = 0; round < 20; ++round) {
    for (int i = 0; i < 20; ++i) {
      const uint64_t token = ns.lock("job").token();
      ASSERT_GT(token, std::exchange(last, token));
    }
    domain.delete_namespace("main");
    EXPECT_THROW((void)ns.lock("job"), NotFound);
    ns = domain.ensure_namespace("main");
  }
}

TEST_P(Locks, ManyNamesLeaveNoKeys) {
  uint64_t last = 0;
  const int count = GetParam() == "redis" || GetParam() == "sandbox" ? 10'000 : 100'000;
  for (int i = 0; i < count; ++i) {
    const uint64_t token = ns.lock(std::to_string(i)).token();
    ASSERT_GT(token, std::exchange(last, token));
  }
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Locks, AHandleALockAndALeaseOutliveTheirDomain) {
  const List list = through(store).get_or_create("list", Array{}).as<List>();
  Lock lock = through(store).lock("job");
  Lease lease = through(store).grant_lease(1h);
  ns.set("tied", 1, lease);
  list.push_back(1);
  EXPECT_TRUE(list.lock().unlock());
  EXPECT_TRUE(lock.unlock());
  lease.revoke();
  EXPECT_EQ(ns.names(), Names{"list"});
}

TEST_P(Locks, LockingAndUnlockingTakeTwoRoundTrips) {
  const auto counter = std::make_shared<CountingStore>(store);
  const Namespace client = through(counter);
  const List list = client.get_or_create("list", Array{}).as<List>();
  EXPECT_EQ(counter->round_trips_of([&] { client.lock("job").unlock(); }), 2);
  EXPECT_EQ(counter->round_trips_of([&] { list.lock().unlock(); }), 2);
}

TEST_P(Locks, AReadThroughAnAliasTakesAtMostOneMoreRoundTrip) {
  ns.set("named", Map{{"n", 1}, {"inner", Map{{"n", 1}}}});
  ns.set("of_named", ns.dict("named"));
  ns.set("of_nested", ns.dict("named").dict("inner"));
  const auto counter = std::make_shared<CountingStore>(store);
  const Namespace client = through(counter);
  const auto costs = [&](const char* name) {
    const size_t by_name = counter->round_trips_of([&] { client.dict(name).get("n"); });
    const size_t by_path = counter->round_trips_of([&] { client[name]["n"].get(); });
    const Dict handle = client.dict(name);
    return std::array{by_name, by_path, counter->round_trips_of([&] { handle.get("n"); })};
  };
  const auto direct = costs("named");
  for (const char* alias : {"of_named", "of_nested"}) {
    const auto indirect = costs(alias);
    for (size_t i = 0; i < direct.size(); ++i) EXPECT_LE(indirect[i], direct[i] + 1) << alias << i;
  }
}

TENURE_ON_EVERY_BACKEND(Locks);

using ManualTime = Locks;

TEST_P(ManualTime, AdvancingTakesNothingFromALiveHolder) {
  const Lock lock = ns.lock("job");
  const Lease lease = ns.grant_lease(10s);
  ns.set("tied", rows(2), lease);
  for (const Millis step : {Millis(9s), Millis(30s), Millis(24h)}) {
    advance(step);
    reclaim();
    EXPECT_FALSE(lock.lost());
    EXPECT_FALSE(lease.lost());
    EXPECT_EQ(ns["tied"].snapshot(), Value(rows(2)));
  }
}

// Runs a function once, when the next write has been applied and its caller does not know yet.
class InterruptedStore final : public StoreWrapper {
 public:
  using StoreWrapper::StoreWrapper;

  void execute(const BatchView& batch, Replies& replies) override {
    StoreWrapper::execute(batch, replies);
    const bool set_a_deadline =
        !replies.refused() && !batch.commands.empty() && batch.commands.back().op == Op::pexpireat;
    if (set_a_deadline && interruption) std::exchange(interruption, nullptr)();
  }

  std::function<void()> interruption;
};

TEST_P(ManualTime, AdvancingDuringAGrantTakesNothingFromItsHolder) {
  const auto interrupted = std::make_shared<InterruptedStore>(store);
  const Namespace client = through(interrupted);
  for (const Millis step : {Millis(29s), Millis(24h)}) {
    interrupted->interruption = [&] { advance(step); };
    const Lock lock = client.lock("job");
    EXPECT_FALSE(interrupted->interruption);
    EXPECT_FALSE(lock.lost());

    interrupted->interruption = [&] { advance(step); };
    const Lease lease = client.grant_lease(30s);
    EXPECT_FALSE(interrupted->interruption);
    EXPECT_FALSE(lease.lost());
  }
}

TENURE_ON_BACKENDS(ManualTime, "memory", "rocksdb", "sandbox");

}  // namespace
}  // namespace tenure::test
