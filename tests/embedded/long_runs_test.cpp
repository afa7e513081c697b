#include "embedded/rocksdb/disk.h"
#include "embedded_test.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

class LongRuns : public EmbeddedTest {
 protected:
  static constexpr size_t million = 1'000'000;

  // Closes the store first, which leaves no journal and no file half made.
  uintmax_t bytes_on_disk() {
    store.reset();
    uintmax_t bytes = 0;
    for (const auto& file : std::filesystem::recursive_directory_iterator(options.directory)) {
      if (file.is_regular_file()) bytes += file.file_size();
    }
    reopen();
    return bytes;
  }

  size_t rows_on_disk() {
    store.reset();
    size_t rows = 0;
    embedded::Disk(options).scan({}, {}, [&](std::string_view, std::string_view) { ++rows; });
    reopen();
    return rows;
  }
};

TEST_F(LongRuns, AnExpiredCollectionIsFreedInSlicesAndDiskUseLevelsOff) {
  const auto fill = [&] {
    for (size_t i = 0; i < million; i += 1000) store->call(Op::rpush, "list", numbers(i, 1000));
    store->expire("list", 1min);
  };
  fill();
  const uintmax_t one_round = bytes_on_disk();
  // Reopening left the list on disk, where it has nothing to free. Using it loads it.
  ASSERT_EQ(integer(Op::llen, "list"), million);
  for (int round = 1; round <= 5; ++round) {
    if (round > 1) fill();
    clock->advance(1min);
    EXPECT_EQ(store->expire_step(10), (ExpiryStep{1, true}));
    EXPECT_EQ(store->stats().keys, 0);
    EXPECT_GT(expire_all(), million / 10'000);
  }
  EXPECT_LT(bytes_on_disk(), 3 * one_round);
  EXPECT_EQ(rows_on_disk(), 0);
}

TEST_F(LongRuns, ACollectionThatWasNotLoadedExpiresInOneStep) {
  store->call(Op::rpush, "list", numbers(0, 20'000));
  store->expire("list", 1min);
  reopen();
  clock->advance(1min);
  EXPECT_EQ(store->expire_step(10), (ExpiryStep{1, false}));
  EXPECT_EQ(rows_on_disk(), 0);
}

TEST_F(LongRuns, AQueueKeepsOnlyWhatItHolds) {
  constexpr size_t length = 200;  // Too long to be packed.
  store->call(Op::rpush, "queue", numbers(0, length));
  for (size_t i = 0; i < million; ++i) {
    store->call(Op::rpush, "queue", i + length);
    ASSERT_EQ(store->call(Op::lpop, "queue")[0].text(), std::to_string(i));
  }
  EXPECT_EQ(rows_on_disk(), length + 1);
  // Under a byte for each push, so reopening has no trail of erased rows to read.
  EXPECT_LT(bytes_on_disk(), million);
  EXPECT_EQ(integer(Op::llen, "queue"), length);
  EXPECT_EQ(store->call(Op::lindex, "queue", 0)[0].text(), std::to_string(million));
}

}  // namespace
}  // namespace tenure::test
