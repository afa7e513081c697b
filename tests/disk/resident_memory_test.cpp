// A program of its own, so that its peak of resident memory is the store's.

#include <gtest/gtest.h>
#include <tenure/store.h>

#include "support/process_usage.h"
#include "support/temp_dir.h"

namespace tenure::test {
namespace {

constexpr uint64_t max_memory = 64 << 20;
constexpr uint64_t stated_overhead = 96 << 20;  // In docs/backends.md.
constexpr size_t value_size = 4096;
constexpr size_t count = 5 * max_memory / value_size;

std::string value_for(size_t number) {
  std::string value(value_size, static_cast<char>(number));
  return value.replace(number % 4000, 0, std::to_string(number)).substr(0, value_size);
}

void read_all(Store& store) {
  for (size_t i = 0; i < count; ++i) {
    const size_t number = count - 1 - i;
    ASSERT_EQ(store.get(std::to_string(number)), value_for(number));
  }
  EXPECT_LE(store.stats().memory, max_memory);
}

TEST(ResidentMemory, StaysWithinTheLimitAndItsOverheadForFiveTimesTheData) {
  const TempDir directory;
  const std::string url = "rocksdb:" + (directory / "data").string() + "?max_memory=64MiB";
  auto store = Store::open(url);
  for (size_t i = 0; i < count; ++i) store->set(std::to_string(i), value_for(i));
  read_all(*store);
  store.reset();
  store = Store::open(url);
  EXPECT_LT(store->stats().memory, max_memory / 4);
  EXPECT_GT(store->stats().disk, 5 * max_memory);
  read_all(*store);

  const uint64_t peak = process_status("VmHWM");
  RecordProperty("peak_mib", std::to_string(peak >> 20U));
  EXPECT_GT(peak, max_memory / 2);
  EXPECT_LT(peak, max_memory + stated_overhead);
}

}  // namespace
}  // namespace tenure::test
