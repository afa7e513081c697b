#include <tenure/faulty_store.h>

#include <barrier>
#include <thread>

#include "objects/objects.h"
#include "support/counting_store.h"
#include "support/process.h"

namespace tenure::test {
namespace {

using LockThreads = ObjectTest;

class WaitCounter final : public StoreWrapper {
 public:
  using StoreWrapper::StoreWrapper;

  void wait(std::string_view key, Millis timeout, const std::stop_token& stop) override {
    ++waits;
    StoreWrapper::wait(key, timeout, stop);
  }

  std::atomic<int> waits = 0;
};

TEST_P(LockThreads, ExcludeEachOtherInTheOrderOfTheirTokens) {
  ns.set("count", 0);
  std::atomic<uint64_t> last = 0;
  in_parallel([&](int) {
    for (int i = 0; i < 100; ++i) {
      const Lock lock = ns.lock("count");
      EXPECT_LT(last.exchange(lock.token()), lock.token());
      ns.set("count", ns.get("count").as<int>() + 1);
    }
  });
  EXPECT_EQ(ns.get("count"), Value(400));
}

TEST_P(LockThreads, ThreadsThatRelockAtOnceStarveNobody) {
  std::atomic<int> satisfied = 0;
  const auto end = std::chrono::steady_clock::now() + 60s;
  in_parallel([&](int) {
    for (int turns = 1; satisfied < 4; ++turns) {
      ASSERT_LT(std::chrono::steady_clock::now(), end);
      const Lock lock = ns.lock("job");
      std::this_thread::sleep_for(200us);
      if (turns == 20) ++satisfied;
    }
  });
}

TEST_P(LockThreads, AWaiterBlocksAndTheReleaseLeavesItAWakeUp) {
  Lock lock = ns.lock("job");
  const auto counter = std::make_shared<WaitCounter>(store);
  const auto link = std::make_shared<FaultyStore>(counter);
  std::jthread waiter([&] { EXPECT_GT(through(link).lock("job").token(), lock.token()); });
  EXPECT_TRUE(eventually([&] { return counter->waits > 0; }));
  std::this_thread::sleep_for(100ms);
  EXPECT_LT(counter->waits, 10);
  // Cut off, it cannot take the wake-up before that is seen. It sits the outage out.
  link->inject(Fault::unavailable());
  lock.unlock();
  EXPECT_EQ(keys_of(*store, "*:wake:*").size(), 1);
  link->heal();
}

TEST_P(LockThreads, AWaitEndsWithItsTimeOrOnRequest) {
  const Lock lock = ns.lock("job");
  std::jthread([&] {
    EXPECT_ERROR((void)ns.lock("job", {.wait = 20ms}), LockTimeout, "job", "20ms");
  }).join();
  const auto counter = std::make_shared<WaitCounter>(store);
  const std::jthread waiter([&](const std::stop_token& stop) {
    EXPECT_ERROR((void)through(counter).lock("job", {.wait = 1h, .stop = stop}), LockTimeout,
                 "stopped");
  });
  EXPECT_TRUE(eventually([&] { return counter->waits > 0; }));
}

TEST_P(LockThreads, NoRenewalOutlivesItsLock) {
  const auto counter = std::make_shared<CountingStore>(store);
  const Namespace client = through(counter);
  const auto interrupted_work = [&](int number, int round) {
    const Lock lock = client.lock(std::to_string(number), {.ttl = 3ms});
    std::this_thread::sleep_for(round * 40us);
    throw std::range_error("interrupted");
  };
  in_parallel([&](int number) {
    for (int round = 0; round < 50; ++round)
      EXPECT_THROW(interrupted_work(number, round), std::range_error);
  });
  const size_t calls = counter->round_trips();
  std::this_thread::sleep_for(30ms);
  EXPECT_LE(counter->round_trips(), calls + 1) << "only a renewal that had begun may finish";
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(LockThreads, EachElectionHasOneWinner) {
  std::array<std::atomic<int>, 20> winners{};
  std::barrier all(4);
  in_parallel([&](int number) {
    for (std::atomic<int>& count : winners) {
      Lease lease = ns.grant_lease(1h);
      if (ns.set_if_absent("leader", number, lease)) ++count;
      all.arrive_and_wait();
      lease.revoke();
      all.arrive_and_wait();
    }
  });
  for (const std::atomic<int>& count : winners) EXPECT_EQ(count, 1);
}

TEST_P(LockThreads, IncrementTakesOneRoundTripAmongEightWriters) {
  const auto counter = std::make_shared<CountingStore>(store);
  const Namespace client = through(counter);
  client.increment("hits");
  const size_t round_trips = counter->round_trips_of([&] {
    std::array<std::jthread, 8> writers;
    for (std::jthread& writer : writers) {
      writer = std::jthread([&] {
        for (int i = 0; i < 100; ++i) client.increment("hits");
      });
    }
  });
  EXPECT_EQ(round_trips, 800);
  EXPECT_EQ(ns.get("hits"), Value(801));
}

TENURE_ON_EVERY_BACKEND(LockThreads);

}  // namespace
}  // namespace tenure::test
