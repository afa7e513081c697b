#include <thread>

#include "store_contract.h"

namespace tenure::contract {
namespace {

using namespace std::chrono_literals;

class Expiry : public StoreTest {
 protected:
  // Leaves keys that have expired and that nothing has removed yet.
  void leave_expired_keys(int count) {
    for (int i = 0; i < count; ++i) store->set("brief" + std::to_string(i), "v", 1ms);
    const TimePoint all_gone = store->now() + 2ms;
    // Where real time passes it is left to do the work, since bringing deadlines forward removes.
    std::this_thread::sleep_for(3ms);
    if (store->now() < all_gone) advance(2ms);
    ASSERT_GE(store->now(), all_gone);
  }
};
TENURE_ON_EVERY_CANDIDATE(Expiry);

TEST_P(Expiry, AKeyLivesUntilItsDeadline) {
  store->set("k", "v", 10min);
  advance(9min);
  EXPECT_EQ(store->get("k"), "v");
  advance(1min);
  EXPECT_EQ(store->get("k"), std::nullopt);
}

TEST_P(Expiry, TtlTellsAbsenceFromNoDeadline) {
  EXPECT_EQ(store->ttl("k").state, KeyTtl::State::absent);
  EXPECT_FALSE(store->expire("k", 1h));
  store->set("k", "v");
  EXPECT_EQ(store->ttl("k").state, KeyTtl::State::no_deadline);
  EXPECT_FALSE(store->persist("k"));
  EXPECT_TRUE(store->expire("k", 1h));
  advance(20min);
  const KeyTtl ttl = store->ttl("k");
  EXPECT_EQ(ttl.state, KeyTtl::State::expiring);
  EXPECT_LE(ttl.left, 40min);
  EXPECT_GT(ttl.left, 35min);
}

TEST_P(Expiry, ADeadlineCanBeMovedOrRemoved) {
  for (const char* key : {"later", "sooner", "never"}) store->set(key, "v", 1h);
  store->expire("later", 3h);
  store->expire("sooner", 1min);
  EXPECT_TRUE(store->persist("never"));
  advance(1min);
  EXPECT_FALSE(store->contains("sooner"));
  advance(2h);
  EXPECT_EQ(all_keys(), (std::vector<std::string>{"later", "never"}));
}

TEST_P(Expiry, SettingReplacesTheDeadlineAndChangingKeepsIt) {
  for (const char* key : {"set", "changed", "moved"}) store->set(key, "1", 1min);
  store->set("set", "2");
  store->increment("changed");
  store->call(Op::rename, "moved", "renamed");
  advance(1min);
  EXPECT_EQ(all_keys(), std::vector<std::string>{"set"});
}

TEST_P(Expiry, ADeadlineInThePastDeletes) {
  store->set("k", "v");
  EXPECT_TRUE(store->expire_at("k", store->now() - 1s));
  EXPECT_FALSE(store->contains("k"));
}

TEST_P(Expiry, TheLongestLifetimeIsKept) {
  store->set("k", "v", Lifetime::longest);
  advance(Lifetime::longest - 1h);
  EXPECT_TRUE(store->contains("k"));
  advance(1h);
  EXPECT_FALSE(store->contains("k"));
}

TEST_P(Expiry, AnExpiredKeyNeverExisted) {
  leave_expired_keys(6);
  EXPECT_FALSE(store->erase("brief0"));
  EXPECT_FALSE(store->persist("brief1"));
  EXPECT_FALSE(store->expire("brief2", 1h));
  Batch batch;
  batch.guard(expect::absent(), Op::get, "brief3");
  batch.add(Op::rpush, "brief4", "a");
  batch.add(Op::pttl, "brief4");
  EXPECT_EQ(outcome(*store, batch), "1; -1");
  EXPECT_EQ(all_keys(), std::vector<std::string>{"brief4"});
}

TEST_P(Expiry, ExpiredKeysDoNotComeBackOnReopening) {
  leave_expired_keys(3);
  if (!reopen(Access::read_write)) GTEST_SKIP() << "the store cannot be reopened";
  EXPECT_EQ(all_keys(), std::vector<std::string>{});
}

TEST_P(Expiry, StepsRemoveEveryExpiredKeyAndCountThem) {
  store->set("stays", "v", 1h);
  const uint64_t expired_before = store->stats().expired;
  leave_expired_keys(200);
  EXPECT_EQ(store->stats().keys, 201U);

  ExpiryStep step = store->expire_step(10);
  EXPECT_TRUE(step.more_due);
  size_t removed = step.removed;
  EXPECT_LT(removed, 50U);
  for (int steps = 0; step.more_due && steps < 1000; ++steps) {
    step = store->expire_step(10);
    removed += step.removed;
  }
  EXPECT_FALSE(step.more_due);
  EXPECT_EQ(removed, 200U);
  EXPECT_EQ(store->stats().keys, 1U);
  EXPECT_EQ(store->stats().expired - expired_before, 200U);
}

}  // namespace
}  // namespace tenure::contract
