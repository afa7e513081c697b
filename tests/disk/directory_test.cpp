#include <rocksdb/db.h>
#include <unistd.h>

#include "disk_fixture.h"
#include "embedded/rocksdb/opened_db.h"
#include "support/process.h"

namespace tenure::embedded {
namespace {

class StoreDirectory : public DiskTest {
 protected:
  template <class E>
  void expect_refusal(const std::string& cause) {
    const Rows before = files_under(temp.path());
    for (const bool read_only : {true, false}) {
      options.settings.read_only = read_only;
      EXPECT_ERROR(open(), E, cause);
    }
    EXPECT_TRUE(files_under(temp.path()) == before);
  }
};

TEST_F(StoreDirectory, AFileIsRefused) {
  write_file(path, "text");
  expect_refusal<InvalidArgument>("is a file");
}

TEST_F(StoreDirectory, OtherFilesAreRefused) {
  fs::create_directories(path / "rows");
  expect_refusal<InvalidArgument>("not a Tenure store");
  fs::remove(path / "rows");
  write_file(path / "notes.txt", "text");
  expect_refusal<InvalidArgument>("notes.txt");
}

TEST_F(StoreDirectory, AnotherProgramsRocksDbIsRefused) {
  rocksdb::Options theirs;
  theirs.create_if_missing = true;
  embedded::OpenedDb db = nullptr;
  ASSERT_TRUE(rocksdb::DB::Open(theirs, path, &db).ok());
  embedded::own(db).reset();
  expect_refusal<InvalidArgument>("not a Tenure store");
}

TEST_F(StoreDirectory, ANewerOrUnreadableFormatIsRefused) {
  open();
  disk.reset();
  write_file(path / "tenure.format", "Tenure store, format 2\n");
  expect_refusal<InvalidArgument>("has format 2");
  write_file(path / "tenure.format", "");
  expect_refusal<Corruption>("tenure.format");
}

TEST_F(StoreDirectory, AReadOnlyOpenCreatesNothing) {
  options.settings.read_only = true;
  EXPECT_THROW(open(), NotFound);
  EXPECT_FALSE(fs::exists(path));
}

TEST_F(StoreDirectory, MissingParentsAreCreated) {
  options.directory = path / "a" / "b" / "";
  open();
  put("key", "value");
  EXPECT_EQ(reopened().size(), 1);
}

TEST_F(StoreDirectory, AnInterruptedCreationIsFinished) {
  fs::create_directories(path / "lost+found");
  files.full = true;
  EXPECT_THROW(open(), StorageError);
  files.full = false;
  EXPECT_EQ(reopened(), Rows{});
}

TEST_F(StoreDirectory, ASecondOpenerIsRefusedAndTheFirstKeepsItsLock) {
  open();
  Options second = options;
  second.directory = temp / "link";
  fs::create_directory_symlink(path, second.directory);
  for (const bool read_only : {true, false}) {
    second.settings.read_only = read_only;
    const auto open_second = [&] { const Disk other(second); };
    EXPECT_ERROR(open_second(), Unavailable, "already open in this process");
    const std::string owner = "process " + std::to_string(getpid());
    test::Process child([&] { return test::throws<Unavailable>(open_second, {owner}) ? 0 : 1; });
    EXPECT_EQ(child.wait().status, 0);
  }
}

TEST_F(StoreDirectory, AForkedChildCannotWriteOrCloseItsParentsStore) {
  open();
  put("before", "1");
  test::Process child([this] {
    const bool refused = test::throws<Unavailable>([this] { put("child", "2"); }, {"fork"});
    disk.reset();
    return refused ? 0 : 1;
  });
  EXPECT_EQ(child.wait().status, 0);
  put("after", "3");
  EXPECT_EQ(reopened(), (Rows{{"after", "3"}, {"before", "1"}}));
}

TEST_F(StoreDirectory, ShortRunsDoNotPileUpFiles) {
  constexpr int runs = 60;
  for (int run = 0; run < 2 * runs; ++run) {
    open();
    if (run < runs) put(std::to_string(run), "value");
    disk.reset();
    ASSERT_LT(files_under(path).size(), 30) << run;
  }
  EXPECT_EQ(reopened().size(), runs);
}

}  // namespace
}  // namespace tenure::embedded
