#include <array>
#include <future>

#include "store_contract.h"

namespace tenure::contract {
namespace {

using namespace std::chrono_literals;

// A wait that misses its wake-up lasts this long, and fails its test.
constexpr Millis patience = 2min;

class Waiting : public StoreTest {
 protected:
  std::future<void> wait_for_an_element(const std::stop_token& stop = {}) {
    auto waiter = std::async(std::launch::async, [this, stop] {
      while (!stop.stop_requested() && !store->contains("jobs"))
        store->wait("jobs", patience, stop);
    });
    EXPECT_EQ(waiter.wait_for(20ms), std::future_status::timeout);
    return waiter;
  }

  static bool ends(const std::future<void>& waiter) {
    return waiter.wait_for(patience / 4) == std::future_status::ready;
  }
};
TENURE_ON_EVERY_CANDIDATE(Waiting);

TEST_P(Waiting, ReturnsAtOnceForAnElementAndChangesNothing) {
  store->call(Op::rpush, "jobs", "a", "b");
  store->expire("jobs", 1h);
  EXPECT_TRUE(ends(std::async([&] { store->wait("jobs", Millis::max(), {}); })));
  EXPECT_EQ(outcome(*store, Op::lrange, "jobs", 0, -1), "['a', 'b']");
  EXPECT_EQ(store->ttl("jobs").state, KeyTtl::State::expiring);
}

TEST_P(Waiting, APushWakesEveryWaiterAndStays) {
  const std::array waiters{wait_for_an_element(), wait_for_an_element()};
  Batch batch;
  batch.add(Op::rpush, "jobs", "a");
  batch.add(Op::pexpireat, "jobs", NowPlus{1h});
  store->run(batch);
  for (const auto& waiter : waiters) EXPECT_TRUE(ends(waiter));
  EXPECT_EQ(outcome(*store, Op::lrange, "jobs", 0, -1), "['a']");
  EXPECT_EQ(store->ttl("jobs").state, KeyTtl::State::expiring);
}

TEST_P(Waiting, AListThatIsRenamedIntoPlaceWakes) {
  store->call(Op::rpush, "staged", "a");
  const auto waiter = wait_for_an_element();
  store->call(Op::rename, "staged", "jobs");
  EXPECT_TRUE(ends(waiter));
}

TEST_P(Waiting, AStopRequestWakes) {
  const std::stop_source stop;
  const auto waiter = wait_for_an_element(stop.get_token());
  stop.request_stop();
  EXPECT_TRUE(ends(waiter));
  EXPECT_EQ(store->increment("still works"), 1);
}

TEST_P(Waiting, ATimeoutEndsItWithoutSpinning) {
  store->wait("jobs", 0ms, {});
  store->wait("jobs", -1ms, {});
  const auto end = std::chrono::steady_clock::now() + 50ms;
  int waits = 0;
  for (; std::chrono::steady_clock::now() < end; ++waits) store->wait("jobs", 10ms, {});
  EXPECT_LE(waits, 10);
  EXPECT_EQ(store->increment("still works"), 1);
}

}  // namespace
}  // namespace tenure::contract
