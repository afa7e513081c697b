#include <algorithm>

#include "disk_fixture.h"

namespace tenure::embedded {
namespace {

class Recovery : public DiskTest {
 protected:
  // Leaves one segment with two records, the second of which has two rows.
  void crash_after_two_records() {
    open();
    put("first", "<1>");
    JournalRecord record;
    record.put("second", "<2>");
    record.put("third", "<3>");
    commit(record);
    crash();
  }

  // Leaves the rows "a" and "b" in one segment each.
  void crash_with_two_segments() {
    open();
    files.folds_fail = true;
    put("a", "<1>");
    put("b", std::string(300 << 10, 'b'));
    crash();
    ASSERT_EQ(segments().size(), 2);
  }

  // Keeps the periodic sync from making anything durable before a crash, however slowly the test
  // runs.
  void open_without_syncs() {
    open();
    files.syncs_stall = true;
  }

  void expect_corruption(const fs::path& file) {
    const std::vector<fs::path> before = segments();
    for (const bool read_only : {true, false}) {
      options.settings.read_only = read_only;
      EXPECT_ERROR(reopened(), Corruption, file.filename().native());
    }
    EXPECT_EQ(segments(), before);
  }

  static size_t end_of(const std::string& bytes, const std::string& text) {
    return bytes.find(text) + text.size();
  }
};

TEST_F(Recovery, ATornRecordGoesWholeWhereverItIsTorn) {
  open_without_syncs();
  crash_after_two_records();
  const fs::path segment = segments().at(0);
  const std::string whole = read_file(segment);
  options.settings.read_only = true;
  for (size_t kept = 0; kept < end_of(whole, "<3>"); ++kept) {
    const Rows expected = kept < end_of(whole, "<1>") ? Rows{} : Rows{{"first", "<1>"}};
    for (const size_t zeros : {0, 1000}) {
      disk.reset();
      write_file(segment, whole.substr(0, kept) + std::string(zeros, '\0'));
      ASSERT_EQ(reopened(), expected) << kept;
    }
  }
  options.settings.read_only = false;
  open();
  put("later", "4");
  crash();
  EXPECT_EQ(reopened(), (Rows{{"first", "<1>"}, {"later", "4"}}));
}

TEST_F(Recovery, NothingAfterATearIsKeptEvenInLaterSegments) {
  open_without_syncs();
  crash_with_two_segments();
  const std::vector<fs::path> left = segments();
  const std::string second = read_file(left[1]);
  std::string first = read_file(left[0]);
  first[first.find("<1>")] = '\0';
  write_file(left[0], first);
  EXPECT_EQ(reopened(), Rows{});

  disk.reset();
  write_file(left[1], second);  // A power cut may undo the removal.
  EXPECT_EQ(reopened(), Rows{});
}

TEST_F(Recovery, EveryDamagedByteOfSyncedDataIsCorruption) {
  options.sync = Sync::always;
  crash_after_two_records();
  const fs::path segment = segments().at(0);
  const std::string whole = read_file(segment);
  for (size_t at = 0; at < end_of(whole, "<3>"); ++at) {
    SCOPED_TRACE(at);
    std::string damaged = whole;
    damaged[at] ^= 0x10;
    write_file(segment, damaged);
    expect_corruption(segment);
    write_file(segment, whole.substr(0, at));
    expect_corruption(segment);
  }
  write_file(segment, whole);
  EXPECT_EQ(reopened().size(), 3);
}

TEST_F(Recovery, AMissingSyncedSegmentIsCorruption) {
  options.sync = Sync::always;
  crash_with_two_segments();
  const fs::path first = segments().at(0);
  fs::remove(first);
  expect_corruption(first);
}

TEST_F(Recovery, ADamagedOrMissingTableFileIsCorruption) {
  open();
  put("key", "<1>");
  disk.reset();
  const Rows table = files_under(path / "rows");
  const auto file = std::ranges::find_if(table, [](auto& f) { return f.first.ends_with(".sst"); });
  ASSERT_NE(file, table.end());
  std::string damaged = file->second;
  damaged[damaged.find("<1>")] = '(';
  write_file(file->first, damaged);
  expect_corruption(file->first);
  fs::remove(file->first);
  EXPECT_THROW(open(), Corruption);
  fs::remove_all(path / "rows");
  EXPECT_THROW(open(), Corruption);
}

TEST_F(Recovery, ASegmentIsNeverFoldedTwice) {
  crash_after_two_records();
  const fs::path segment = segments().at(0);
  const std::string bytes = read_file(segment);
  open();
  JournalRecord record;
  record.erase_range("s", "u");
  record.put("first", "newer");
  commit(record);
  disk.reset();

  write_file(segment, bytes);
  for (const bool read_only : {true, false}) {
    options.settings.read_only = read_only;
    EXPECT_EQ(reopened(), (Rows{{"first", "newer"}}));
    EXPECT_EQ(fs::exists(segment), read_only);
  }
}

TEST_F(Recovery, ACrashBetweenLinkingAndUnlinkingTheFoldsFileDoesNoHarm) {
  open();
  put("old", "1");
  disk.reset();
  for (const auto& [name, contents] : files_under(path / "rows")) {
    if (name.ends_with(".sst")) fs::create_hard_link(name, path / "rows" / "fold.new");
  }
  open();
  put("new", "2");
  EXPECT_EQ(reopened(), (Rows{{"new", "2"}, {"old", "1"}}));
}

TEST_F(Recovery, AReadOnlyOpenSeesTheJournalAndChangesNoFile) {
  crash_with_two_segments();
  const Rows before = files_under(path);
  options.settings.read_only = true;
  EXPECT_EQ(reopened().size(), 2);
  EXPECT_FALSE(disk->has_room());
  EXPECT_ERROR(put("key", "value"), StorageError, "read-only");
  disk.reset();
  EXPECT_TRUE(files_under(path) == before);
}

}  // namespace
}  // namespace tenure::embedded
