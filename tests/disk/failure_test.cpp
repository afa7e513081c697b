#include "disk_fixture.h"
#include "support/process.h"

namespace tenure::embedded {
namespace {

class DiskFailure : public DiskTest {
 protected:
  // Writes until one is refused, and returns the rows that were not.
  Rows fill_until_refused(const std::string& cause) {
    Rows written;
    const std::string value(20'000, 'v');
    const auto fill = [&] {
      for (int i = 0; i < 5000; ++i) {
        put(std::to_string(i), value);
        written[std::to_string(i)] = value;
      }
    };
    EXPECT_ERROR(fill(), StorageError, cause);
    return written;
  }

  bool accepts_writes() try {
    disk->reserve(0);
    return true;
  } catch (const StorageError&) {
    return false;
  }
};

TEST_F(DiskFailure, AFullDiskRefusesWritesUntilSpaceReturns) {
  open();
  files.full = true;
  Rows written = fill_until_refused("No space left");
  files.full = false;
  put("after", "1");
  written["after"] = "1";
  EXPECT_TRUE(reopened() == written);
}

TEST_F(DiskFailure, AStoreOpensForReadingWithNoRoomForAJournal) {
  open();
  put("key", "value");
  files.full = true;
  EXPECT_EQ(reopened(), (Rows{{"key", "value"}}));
  EXPECT_FALSE(disk->has_room());
  EXPECT_THROW(put("other", "value"), StorageError);
}

TEST_F(DiskFailure, AStoreOpensForReadingWhenRecoveryCannotWrite) {
  open();
  put("before", "1");
  crash();
  files.folds_fail = true;
  EXPECT_EQ(reopened(), (Rows{{"before", "1"}}));
  EXPECT_ERROR(put("refused", "2"), StorageError, "Input/output error");
  files.folds_fail = false;
  EXPECT_TRUE(test::eventually([this] { return accepts_writes(); }));
  EXPECT_EQ(rows_of(*disk), (Rows{{"before", "1"}}));
  put("after", "3");
  EXPECT_EQ(reopened(), (Rows{{"after", "3"}, {"before", "1"}}));
}

TEST_F(DiskFailure, RecordsThatFindNoSpaceAreHeldInOrder) {
  open();
  files.full = true;
  JournalRecord large;
  large.put("large", std::string(1 << 20, 'v'));
  large.put("last", "large");
  JournalRecord small;
  small.put("last", "small");
  disk->reserve(0);
  disk->reserve(0);
  EXPECT_THROW(disk->confirm(disk->append(large)), OutcomeUnknown);
  EXPECT_THROW(disk->confirm(disk->append(small)), OutcomeUnknown);
  EXPECT_FALSE(disk->has_room());
  EXPECT_THROW(put("refused", "1"), StorageError);

  files.full = false;
  EXPECT_TRUE(test::eventually([this] { return disk->has_room(); }));
  const Rows rows = reopened();
  EXPECT_EQ(rows.size(), 2);
  EXPECT_EQ(rows.at("last"), "small");
}

TEST_F(DiskFailure, AFailingFoldBoundsTheJournalAndIsTriedAgain) {
  open();
  files.folds_fail = true;
  const Rows written = fill_until_refused("Input/output error");
  EXPECT_LE(segments().size(), 4);
  EXPECT_TRUE(test::eventually([this] { return background_errors == 1; }));
  files.folds_fail = false;
  EXPECT_TRUE(test::eventually([this] { return accepts_writes(); }));
  EXPECT_TRUE(reopened() == written);
}

TEST_F(DiskFailure, AfterAFailedSyncOnlyTheFoldCanVouchForTheData) {
  options.sync = Sync::always;
  open();
  put("before", "1");
  files.folds_fail = true;
  files.syncs_fail = true;
  EXPECT_THROW(put("unknown", "2"), OutcomeUnknown);
  files.syncs_fail = false;
  EXPECT_THROW(put("refused", "3"), StorageError);
  files.folds_fail = false;
  EXPECT_TRUE(test::eventually([this] { return accepts_writes(); }));
  put("after", "4");
  EXPECT_EQ(reopened(), (Rows{{"after", "4"}, {"before", "1"}, {"unknown", "2"}}));
}

TEST_F(DiskFailure, AFailedPeriodicSyncIsReported) {
  open();
  files.syncs_fail = true;
  put("key", "value");
  EXPECT_TRUE(test::eventually([this] { return background_errors > 0; }));
}

TEST_F(DiskFailure, ClosingSyncsWhatItCannotFold) {
  open();
  put("key", "value");
  files.folds_fail = true;
  disk.reset();
  EXPECT_EQ(background_errors, 1);
  EXPECT_EQ(segments().at(0).extension(), ".journal");
  files.folds_fail = false;
  EXPECT_EQ(reopened(), (Rows{{"key", "value"}}));
}

}  // namespace
}  // namespace tenure::embedded
