// Expiry on a disk that does not take the removal.

#include <gtest/gtest.h>
#include <tenure/domain.h>

#include "embedded/database.h"
#include "simulated_disk.h"
#include "support/process.h"
#include "support/temp_dir.h"
#include "workload.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;
using Kind = Operation::Kind;

class FailedExpiry : public testing::Test {
 protected:
  // Fills the journal, and lets no new segment be made.
  void fill_disk_and_let_time_pass() {
    disk.set_hook([](const Operation& op) { return op.kind == Kind::create ? ENOSPC : 0; });
    const auto fill = [&] {
      for (int i = 0; i < 10'000; ++i) store->set("filler", std::string(100, 'f'));
    };
    EXPECT_THROW(fill(), StorageError);
    dynamic_cast<ManualClock&>(*options.settings.clock).advance(1h);
  }

  // With the clock set back, whatever was not removed for good would show.
  uint64_t keys_after_reopening() {
    store = nullptr;
    return embedded::open(options_for(options.directory))->stats().keys;
  }

  const TempDir temp;
  SimulatedDisk disk{temp.path()};
  const embedded::Options options = options_for(temp / "store");
  std::shared_ptr<Store> store = open_on(disk, options);
};

TEST_F(FailedExpiry, OfKeysIsNotCountedAndIsTriedAgain) {
  for (const char* key : {"a", "b", "c"}) store->set(key, "v", 1s);
  fill_disk_and_let_time_pass();
  EXPECT_THROW(store->expire_step(100), StorageError);
  EXPECT_EQ(store->stats().expired, 0);
  EXPECT_EQ(store->stats().backlog, 3);
  disk.set_hook(nullptr);
  EXPECT_EQ(store->expire_step(100), (ExpiryStep{3, false}));
  EXPECT_EQ(keys_after_reopening(), 1);
}

TEST_F(FailedExpiry, ByAReadHidesTheKeyAndLeavesIt) {
  store->set("key", "v", 1s);
  fill_disk_and_let_time_pass();
  disk.set_hook([](const Operation& op) { return op.kind == Kind::read ? 0 : EIO; });
  EXPECT_THROW(dynamic_cast<embedded::Servable&>(*store).database()->sync(), OutcomeUnknown);
  EXPECT_EQ(store->get("key"), std::nullopt);
  EXPECT_EQ(store->stats().expired, 0);
  disk.set_hook(nullptr);
  EXPECT_TRUE(eventually([&] {
    try {
      store->set("filler", "");
      return true;
    } catch (const StorageError&) {
      return false;
    }
  }));
  EXPECT_EQ(store->get("key"), std::nullopt);
  EXPECT_EQ(store->stats().expired, 1);
  EXPECT_EQ(keys_after_reopening(), 1);
}

TEST_F(FailedExpiry, OfObjectsIsNotCountedAndIsTriedAgain) {
  const Domain domain = Domain::open(store, "app");
  const Namespace space = domain.ensure_namespace("main");
  store->set("filler", "");
  const uint64_t keys = store->stats().keys;
  space.set("cart", Map{{"items", Array{Value(Map{{"name", "tea"}}), 2}}}, Policy::ttl(1s));
  const uint64_t keys_with_cart = store->stats().keys;
  fill_disk_and_let_time_pass();
  for (int i = 0; i < 2; ++i) EXPECT_THROW(domain.expire_step(100), StorageError);
  EXPECT_FALSE(space.contains("cart"));
  EXPECT_EQ(store->stats().keys + store->stats().expired, keys_with_cart);
  disk.set_hook(nullptr);
  EXPECT_GT(domain.expire_step(100).removed, 0);
  EXPECT_TRUE(eventually([&] { return !domain.expire_step(100).more_due; }));
  EXPECT_EQ(store->stats().keys, keys);
  EXPECT_TRUE(domain.check().empty());
}

}  // namespace
}  // namespace tenure::test
