#include <random>
#include <thread>

#include "disk_fixture.h"
#include "support/process.h"

namespace tenure::embedded {
namespace {

using DiskRows = DiskTest;

TEST_F(DiskRows, TheLastChangeOfARowWins) {
  open();
  put("kept", "old");
  put("erased", "old");
  open();
  JournalRecord record;
  record.put({"ke", "pt"}, {"n", "", "ew"});
  record.erase("erased");
  record.erase("back");
  record.put("back", "");
  commit(record);
  EXPECT_EQ(reopened(), (Rows{{"back", ""}, {"kept", "new"}}));
}

TEST_F(DiskRows, ARangeErasesOnlyWhatCameBeforeIt) {
  open();
  put("b-folded", "1");
  open();
  JournalRecord record;
  for (const char* key : {"a", "b", "b-earlier", "c"}) record.put(key, "1");
  record.erase_range("b", "c");
  record.put("b-later", "2");
  commit(record);
  EXPECT_EQ(reopened(), (Rows{{"a", "1"}, {"b-later", "2"}, {"c", "1"}}));
}

// Few letters, so that keys share long prefixes and are prefixes of each other.
std::string random_key(std::mt19937& random) {
  std::string key(1 + (random() % 3 * 6), 'k');
  for (size_t left = random() % 5; left > 0; --left) key += "\0a\xff"[random() % 3];
  return key;
}

void change_at_random(std::mt19937& random, JournalRecord& record, Rows& model) {
  const std::string key = random_key(random);
  const unsigned choice = random() % 100;
  if (choice == 0) {
    const std::string end = random() % 2 == 0 ? key + "b" : random_key(random);
    record.erase_range(key, end);
    if (key < end) model.erase(model.lower_bound(key), model.lower_bound(end));
  } else if (choice < 20) {
    record.erase(key);
    model.erase(key);
  } else {
    model[key] = std::to_string(random()) + std::string(random() % 1500, 'v');
    record.put(key, model[key]);
  }
}

TEST_F(DiskRows, RandomChangesMatchAMap) {
  std::mt19937 random(1);
  Rows model;
  for (int round = 0; round < 30; ++round) {
    SCOPED_TRACE(round);
    options.settings.read_only = false;
    ASSERT_EQ(reopened(), model);
    const bool folds_lag = round % 2 == 0;
    files.folds_fail = folds_lag;
    for (size_t records = random() % (folds_lag ? 900 : 2000); records > 0; --records) {
      JournalRecord record;
      for (size_t left = random() % 4; left > 0; --left) change_at_random(random, record, model);
      commit(record);
    }
    // With the fold failing, closing leaves the journal for the next open.
    options.settings.read_only = true;
    ASSERT_EQ(reopened(), model);
    files.folds_fail = false;
    const std::string begin = random_key(random);
    const std::string end = std::max(begin, random_key(random));
    ASSERT_EQ(rows_of(*disk, begin, end), Rows(model.lower_bound(begin), model.lower_bound(end)));
  }
}

TEST_F(DiskRows, ARecordMayBeLargerThanASegmentAndThanItsEstimate) {
  const Rows rows{{"announced", std::string(70 << 20, 'a')},
                  {"small", "1"},
                  {"sudden", std::string(3 << 20, 's')}};
  open();
  JournalRecord record;
  record.put("sudden", rows.at("sudden"));
  disk->reserve(10);
  disk->confirm(disk->append(record));
  put("announced", rows.at("announced"));
  put("small", "1");
  EXPECT_TRUE(reopened() == rows);
}

TEST_F(DiskRows, DiskUseLevelsOffUnderRoundsOfFillingAndErasing) {
  constexpr size_t rows_per_round = 256;
  const std::string value(4096, 'v');
  for (int round = 100; round < 160; ++round) {
    open();
    const std::string prefix = std::to_string(round);
    for (size_t i = 0; i < rows_per_round; ++i) put(prefix + ":" + std::to_string(i), value);
    JournalRecord record;
    record.erase_range("0", prefix);
    commit(record);
  }
  EXPECT_EQ(reopened().size(), rows_per_round);
  disk.reset();
  size_t bytes = 0;
  for (const auto& [name, contents] : files_under(path)) bytes += contents.size();
  EXPECT_LT(bytes, 12 * rows_per_round * value.size());
}

TEST_F(DiskRows, ConcurrentWritersShareASync) {
  constexpr int writers = 8;
  options.sync = Sync::always;
  open();
  files.syncs = 0;
  files.syncs_stall = true;
  std::atomic<int> appended = 0;
  std::atomic<int> confirmed = 0;
  std::vector<std::jthread> threads(writers);
  for (int i = 0; i < writers; ++i) {
    threads[i] = std::jthread([&, i] {
      JournalRecord record;
      record.put(std::to_string(i), "v");
      disk->reserve(0);
      const Disk::Ticket ticket = disk->append(record);
      ++appended;
      disk->confirm(ticket);
      ++confirmed;
    });
  }
  EXPECT_TRUE(test::eventually([&] { return appended == writers && files.syncs > 0; }));
  EXPECT_EQ(confirmed, 0);
  files.syncs_stall = false;
  threads.clear();
  EXPECT_LE(files.syncs, 2);
  crash();
  EXPECT_EQ(reopened().size(), writers);
}

TEST_F(DiskRows, ConcurrentSyncedWritesCrossSegments) {
  constexpr int writers = 4;
  constexpr int writes = 100;
  options.sync = Sync::always;
  open();
  std::vector<std::jthread> threads(writers);
  for (int i = 0; i < writers; ++i) {
    threads[i] = std::jthread([this, i] {
      for (int n = 0; n < writes; ++n)
        put(std::to_string((i * writes) + n), std::string(8000, 'v'));
    });
  }
  threads.clear();
  EXPECT_EQ(reopened().size(), writers * writes);
  EXPECT_EQ(background_errors, 0);
}

TEST_F(DiskRows, AWriteIsSyncedWithoutBeingAskedFor) {
  open();
  for (int round = 0; round < 2; ++round) {
    files.syncs = 0;
    put("key", "value");
    EXPECT_TRUE(test::eventually([this] { return files.syncs > 0; }));
  }
}

}  // namespace
}  // namespace tenure::embedded
