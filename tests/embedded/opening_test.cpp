#include <gtest/gtest.h>

#include <thread>

#include "embedded/open.h"
#include "support/process.h"

namespace tenure::test {
namespace {

std::shared_ptr<Store> open_memory(const std::string& name, const StoreSettings& settings = {}) {
  embedded::Options options;
  options.name = name;
  options.settings = settings;
  return embedded::open(options);
}

TEST(Opening, OnlyOpensOfOneNameShareAStore) {
  const auto unnamed = open_memory("");
  const auto named = open_memory("one");
  unnamed->set("key", "unnamed");
  named->set("key", "named");
  EXPECT_EQ(open_memory("one")->get("key"), "named");
  EXPECT_FALSE(open_memory("two")->contains("key"));
  EXPECT_FALSE(open_memory("")->contains("key"));
}

TEST(Opening, ANamedStoreEndsWithItsLastUser) {
  open_memory("one")->set("key", "v");
  EXPECT_FALSE(open_memory("one")->contains("key"));
}

TEST(Opening, ReadOnlyBelongsToEachOpen) {
  const auto reader = open_memory("one", {.read_only = true});
  open_memory("one")->set("key", "v");
  EXPECT_EQ(reader->get("key"), "v");
  EXPECT_THROW(reader->set("key", "other"), StorageError);
}

TEST(Opening, ASharedStoreHasOneClockAndOneWayOfExpiry) {
  const auto clock = std::make_shared<ManualClock>();
  const auto manual = open_memory("manual", {.clock = clock});
  EXPECT_EQ(open_memory("manual")->settings().clock, clock);
  EXPECT_FALSE(open_memory("manual")->settings().active_expiry);
  const auto active = open_memory("active");
  EXPECT_THROW(open_memory("active", {.clock = clock}), InvalidArgument);
  EXPECT_THROW(open_memory("active", {.active_expiry = false}), InvalidArgument);
}

TEST(Opening, AForkedChildCanCloseAStoreWhoseExpiryThreadItLacks) {
  using namespace std::chrono_literals;
  auto store = open_memory("");
  store->set("key", "v", 1h);
  std::this_thread::sleep_for(50ms);  // The hang to rule out needs the thread to be asleep.
  Process child([&] {
    store.reset();
    return 0;
  });
  ASSERT_TRUE(eventually([&] { return !child.running(); }));
  EXPECT_EQ(child.wait().status, 0);
}

}  // namespace
}  // namespace tenure::test
