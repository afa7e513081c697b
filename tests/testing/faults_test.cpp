#include <future>
#include <thread>

#include "sandbox_test.h"
#include "support/process.h"

namespace tenure::test {
namespace {

class Faults : public SandboxTest {
 protected:
  FaultyStore& store() const { return *box->store(); }
};
TENURE_IN_EVERY_SANDBOX(Faults);

TEST_P(Faults, AnOutageFailsEveryCallAndWritesNothingUntilItIsHealed) {
  ns().set("n", 1);
  const Namespace client = opened_by_url();
  store().inject(Fault::unavailable());
  EXPECT_THROW(ns().set("n", 2), Unavailable);
  EXPECT_THROW(client.set("n", 3), Unavailable);
  EXPECT_THROW(ns().get("n"), Unavailable);
  EXPECT_THROW(store().scan("", "*", 10), Unavailable);
  EXPECT_THROW(store().wait("list", 1ms, {}), Unavailable);
  EXPECT_THROW(store().now(), Unavailable);
  EXPECT_THROW(store().stats(), Unavailable);
  EXPECT_THROW(store().expire_step(1), Unavailable);
  EXPECT_EQ(store().calls_struck(), 8U);
  store().heal();
  EXPECT_EQ(client.get("n"), Value(1));
}

TEST_P(Faults, ACountPicksWhichWritesFail) {
  store().inject(Fault::unavailable().times(0));
  store().inject(Fault::unavailable().on_writes().after(1).times(2));
  EXPECT_EQ(store().increment("n"), 1);
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(store().get("n"), "1");
    EXPECT_THROW(store().increment("n"), Unavailable);
  }
  EXPECT_EQ(store().increment("n"), 2);
}

TEST_P(Faults, TheTestChoosesAnUnknownOutcomeAndFaultsComeInOrder) {
  ns().set("jobs", Array{});
  const List jobs = ns().list("jobs");
  store().inject(Fault::outcome_unknown(Fault::Write::applied).times(1));
  store().inject(Fault::outcome_unknown(Fault::Write::not_applied).times(1));
  EXPECT_TRUE(jobs.empty());
  EXPECT_THROW(jobs.push_back("applied"), OutcomeUnknown);
  EXPECT_THROW(jobs.push_back("dropped"), OutcomeUnknown);
  jobs.push_back("confirmed");
  EXPECT_EQ(jobs.snapshot(), (Array{"applied", "confirmed"}));
}

TEST_P(Faults, ARefusedWriteIsNotTheOneThatWasApplied) {
  store().inject(Fault::outcome_unknown(Fault::Write::applied).times(1));
  Batch refused;
  refused.guard(expect::present(), Op::get, "k");
  refused.add(Op::set, "k", "never");
  EXPECT_TRUE(store().run(refused).refused());
  EXPECT_THROW(store().set("k", "v"), OutcomeUnknown);
  EXPECT_EQ(store().get("k"), "v");
}

TEST_P(Faults, ADelayTakesRealTimeAndTheCallThenGoesOn) {
  store().inject(Fault::delay(20ms).times(2));
  store().inject(Fault::unavailable().times(1));
  const auto start = std::chrono::steady_clock::now();
  EXPECT_THROW(store().increment("n"), Unavailable);
  EXPECT_EQ(store().increment("n"), 1);
  EXPECT_GE(std::chrono::steady_clock::now() - start, 40ms);
  EXPECT_EQ(store().increment("n"), 2);
  EXPECT_EQ(store().calls_struck(), 2U);
}

TEST_P(Faults, HealingEndsADelayAndSoDoesStoppingAWait) {
  store().inject(Fault::delay(1h));
  std::jthread waiter([&](const std::stop_token& stop) { store().wait("list", 1h, stop); });
  waiter.request_stop();
  waiter.join();
  auto stalled = std::async(std::launch::async, [&] { return store().increment("n"); });
  EXPECT_TRUE(eventually([&] { return store().calls_struck() == 2; }));
  EXPECT_EQ(stalled.wait_for(5ms), std::future_status::timeout);
  store().heal();
  EXPECT_EQ(stalled.get(), 1);
}

TEST_P(Faults, ThreadsShareACountExactly) {
  store().inject(Fault::unavailable().after(10).times(30));
  store().inject(Fault::outcome_unknown(Fault::Write::applied).times(40));
  std::atomic<int> unavailable = 0;
  std::atomic<int> unknown = 0;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 50; ++i) {
        try {
          store().increment("n");
        } catch (const Unavailable&) {
          ++unavailable;
        } catch (const OutcomeUnknown&) {
          ++unknown;
        }
      }
    });
  }
  threads.clear();
  EXPECT_EQ(unavailable, 30);
  EXPECT_EQ(unknown, 40);
  EXPECT_EQ(store().get("n"), "170");
}

TEST_P(Faults, RenewalAtAnAdvanceLeavesACountedFaultToTheTest) {
  const Lock lock = ns().lock("job");
  const Lease lease = ns().grant_lease(30s);
  store().inject(Fault::unavailable().after(1).times(1));
  box->advance(1h);
  EXPECT_EQ(store().increment("n"), 1);
  EXPECT_THROW(store().increment("n"), Unavailable);
  EXPECT_FALSE(lock.lost());
  EXPECT_FALSE(lease.lost());
}

TEST_P(Faults, AnOutageCutsAHolderOff) {
  const Lock lock = opened_by_url().lock("job", {.ttl = 1h});
  const Lease lease = ns().grant_lease(1h);
  store().inject(Fault::unavailable());
  box->advance(1h);
  store().heal();
  EXPECT_TRUE(lock.lost());
  EXPECT_TRUE(lease.lost());
}

TEST_P(Faults, AHolderThatIsStillCutOffKnowsWhenItsTimeIsUp) {
  const Lock lock = ns().lock("job", {.ttl = 1h});
  box->advance(5h);
  const Lease lease = ns().grant_lease(1h);
  store().inject(Fault::unavailable());
  box->advance(30min);
  EXPECT_FALSE(lock.lost());
  EXPECT_FALSE(lease.lost());
  box->advance(30min);
  EXPECT_TRUE(lock.lost());
  EXPECT_TRUE(lease.lost());
}

TEST_P(Faults, AWrapperOfItsOwnCutsOffOneClient) {
  const auto link = std::make_shared<FaultyStore>(box->store());
  const Lock theirs = Domain::open(link, "test").get_namespace("main").lock("a", {.ttl = 1h});
  const Lock ours = ns().lock("b", {.ttl = 1h});
  link->inject(Fault::unavailable());
  box->advance(1h);
  link->heal();
  EXPECT_TRUE(theirs.lost());
  EXPECT_FALSE(ours.lost());
}

TEST(FaultyStores, BackgroundThreadsLeaveACountedFaultToTheTest) {
  const std::shared_ptr<Store> real = Store::open("memory:?expiry_interval=1ms");
  const auto link = std::make_shared<FaultyStore>(real);
  const Namespace ns = Domain::open(link, "shop", {.gc_interval = 1ms}).ensure_namespace("main");
  const Lock lock = ns.lock("job", {.ttl = 1500ms});
  const std::string lock_key = "tenure:{shop:main}:lock:job";
  const uint64_t keys = real->stats().keys;
  ns.set("tree", Map{{"items", Array{1}}}, Policy::ttl(50ms));
  link->inject(Fault::unavailable().times(1));
  real->expire(lock_key, 1h);
  EXPECT_TRUE(eventually([&] { return real->stats().keys == keys; })) << "nothing was reclaimed";
  EXPECT_TRUE(eventually([&] { return real->ttl(lock_key).left <= 1500ms; })) << "no renewal";
  EXPECT_THROW(ns.contains("tree"), Unavailable);
  EXPECT_EQ(link->calls_struck(), 1U);
}

TEST(FaultyStores, NoStoreIsRefused) { EXPECT_THROW(FaultyStore(nullptr), InvalidArgument); }

}  // namespace
}  // namespace tenure::test
