#include <atomic>

#include "embedded_test.h"
#include "support/backend.h"
#include "support/process.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;
using Expiry = EmbeddedTest;
using Keys = std::vector<std::string>;

constexpr Millis year = std::chrono::years(1);

TEST_F(Expiry, StepsRemoveAtMostTheirLimit) {
  for (const std::string& key : numbers(0, 5)) store->set(key, "v", 1s);
  store->set("later", "v", 1001ms);
  clock->advance(1s);
  EXPECT_EQ(store->stats().backlog, 5);
  EXPECT_EQ(store->expire_step(0), (ExpiryStep{0, true}));
  EXPECT_EQ(store->expire_step(2), (ExpiryStep{2, true}));
  EXPECT_EQ(store->expire_step(2), (ExpiryStep{2, true}));
  EXPECT_EQ(store->expire_step(2), (ExpiryStep{1, false}));
  EXPECT_EQ(store->stats().keys, 1);
  EXPECT_EQ(store->stats().expired, 5);
  EXPECT_EQ(store->stats().backlog, 0);
}

TEST_F(Expiry, AFewDueKeysAreFoundAmongManyThatLast) {
  for (const std::string& key : numbers(0, 30'000)) store->set(key, "v", 24h);
  for (const std::string& key : numbers(30'000, 500)) store->set(key, "v", 1s);
  clock->advance(1s);
  EXPECT_EQ(store->expire_step(500), (ExpiryStep{500, false}));
}

TEST_F(Expiry, PostponedKeysAreMovedInBoundedSteps) {
  for (const std::string& key : numbers(0, 30'000)) {
    store->set(key, "v", 1s);
    store->set(key, "a value that needs a larger entry", 1h);
  }
  clock->advance(1s);
  EXPECT_GT(expire_all(), 5);
  EXPECT_EQ(store->stats().keys, 30'000);
  clock->advance(1h);
  expire_all();
  EXPECT_EQ(store->stats().keys, 0);
}

TEST_F(Expiry, NothingRemovedReturnsWhenTheClockStepsBack) {
  for (const char* key : {"read", "swept"}) store->set(key, "v", 1h);
  store->call(Op::sadd, "large", numbers(0, 1000));
  store->expire("large", 1h);
  store->set("met at opening", "v", 2 * year);
  store->set("kept", "v", 5 * year);
  clock->advance(year);
  EXPECT_FALSE(store->contains("read"));
  EXPECT_EQ(store->expire_step(10).removed, 2);
  clock->advance(-year);
  EXPECT_EQ(keys_of(*store), (Keys{"kept", "met at opening"}));

  store->set("set afterwards", "v", 1s);
  EXPECT_EQ(store->expire_step(10).removed, 0);
  clock->advance(1s);
  EXPECT_EQ(store->expire_step(10).removed, 1);

  clock->advance(3 * year);
  reopen();
  EXPECT_EQ(store->stats().keys, 1);
  clock->advance(-4 * year);
  reopen();
  EXPECT_EQ(keys_of(*store), Keys{"kept"});
}

TEST_F(Expiry, AReadOnlyStoreHidesExpiredKeysAndRemovesNothing) {
  store->call(Op::rpush, "list", numbers(0, 1000));
  store->expire("list", 1s);
  options.settings.read_only = true;
  reopen();
  clock->advance(1s);
  EXPECT_EQ(integer(Op::llen, "list"), 0);
  EXPECT_EQ(keys_of(*store), Keys{});
  EXPECT_EQ(store->expire_step(10), ExpiryStep{});
  EXPECT_THROW(store->set("key", "v"), StorageError);
  EXPECT_THROW(store->erase("list"), StorageError);
  clock->advance(-1s);
  EXPECT_EQ(integer(Op::llen, "list"), 1000);
}

TEST_F(Expiry, TheBackgroundThreadWakesForAnEarlierDeadline) {
  EXPECT_FALSE(store->settings().active_expiry);
  options.settings = {.expiry_interval = 1ms, .expiry_step_size = 7};
  reopen();
  EXPECT_TRUE(store->settings().active_expiry);
  store->set("lasting", "v", 24h);
  for (uint64_t round = 1; round <= 3; ++round) {
    for (const std::string& key : numbers(round * 100, 100)) store->set(key, "v", 20ms);
    ASSERT_TRUE(eventually([&] { return store->stats().keys == 1; }));
  }
}

// Counts its readings, and can be made to fail.
struct WatchedClock : Clock {
  TimePoint now() const override {
    ++readings;
    if (broken) throw Unavailable("the clock is broken");
    return manual.now();
  }

  ManualClock manual;
  mutable std::atomic<int> readings = 0;
  std::atomic<bool> broken = false;
};

class ClockUse : public ::testing::Test {
 protected:
  std::shared_ptr<Store> open(StoreSettings settings) const {
    embedded::Options options;
    options.settings = std::move(settings);
    options.settings.clock = clock;
    return embedded::open(options);
  }

  std::shared_ptr<WatchedClock> clock = std::make_shared<WatchedClock>();
};

TEST_F(ClockUse, OnlyADeadlineNeedsTheClockAndABatchReadsItOnce) {
  const auto store = open({.active_expiry = false});
  store->set("a", "v");
  store->call(Op::hset, "b", "field", "v");
  EXPECT_EQ(store->get("a"), "v");
  EXPECT_EQ(clock->readings, 0);
  Batch batch;
  batch.add(Op::pexpireat, "a", NowPlus{1s});
  batch.add(Op::pexpire, "b", 1000);
  store->run(batch);
  EXPECT_EQ(clock->readings, 1);
}

TEST_F(ClockUse, ABatchThatThrowsLeavesNoTrace) {
  const auto store = open({.active_expiry = false});
  const std::string large(3000, 'x');
  store->call(Op::rpush, "list", "a", large, "c");
  store->call(Op::zadd, "scores", 1, large, 2, "b");
  store->set("text", large);

  Batch batch;
  batch.add(Op::lpop, "list");
  batch.add(Op::lset, "list", 1, "changed");
  batch.add(Op::zadd, "scores", 0, "b");
  batch.add(Op::append, "text", "more");
  batch.add(Op::rename, "list", "text");
  batch.add(Op::sadd, "new", large);
  batch.add(Op::pexpire, "new", 1000);
  clock->broken = true;
  EXPECT_THROW(store->run(batch), Unavailable);
  clock->broken = false;

  EXPECT_EQ(keys_of(*store), (Keys{"list", "scores", "text"}));
  EXPECT_EQ(store->get("text"), large);
  EXPECT_EQ(store->call(Op::lindex, "list", 2)[0].text(), "c");
  EXPECT_EQ(store->call(Op::zrank, "scores", "b")[0].integer(), 1);
}

TEST_F(ClockUse, ABackgroundFailureIsReportedAndExpiryGoesOn) {
  std::atomic<bool> reported = false;
  const auto store =
      open({.expiry_interval = 1ms, .on_background_error = [&](const Error&) { reported = true; }});
  store->set("key", "v", 1s);
  clock->broken = true;
  EXPECT_TRUE(eventually([&] { return reported.load(); }));
  clock->broken = false;
  clock->manual.advance(1s);
  EXPECT_TRUE(eventually([&] { return store->stats().expired == 1; }));
}

}  // namespace
}  // namespace tenure::test
