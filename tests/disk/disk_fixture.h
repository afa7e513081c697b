#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "embedded/rocksdb/disk.h"
#include "embedded/rocksdb/files.h"
#include "support/errors.h"
#include "support/temp_dir.h"

namespace tenure::embedded {

namespace fs = std::filesystem;

using Rows = std::map<std::string, std::string>;

// The system's files, with faults on demand.
class FaultyFiles final : public Files {
 public:
  std::atomic<bool> full = false;        // No segment can be created.
  std::atomic<bool> folds_fail = false;  // The fold cannot replace its scratch file.
  std::atomic<bool> syncs_fail = false;
  std::atomic<bool> syncs_stall = false;  // They wait until this is cleared.
  std::atomic<int> syncs = 0;             // Begun so far.

  std::unique_ptr<Mapping> create(const fs::path& path, size_t size) override;
  std::unique_ptr<Mapping> read(const fs::path& path) override { return system().read(path); }
  void rename(const fs::path& from, const fs::path& to) override { system().rename(from, to); }
  void remove(const fs::path& path) override;
  void sync_directory(const fs::path& path) override { system().sync_directory(path); }
  rocksdb::Env& rocksdb_env() override { return system().rocksdb_env(); }
};

class DiskTest : public testing::Test {
 protected:
  DiskTest();

  // Closes the store first, if it is open.
  void open();
  void commit(const JournalRecord& record);
  void put(std::string_view key, std::string_view value);
  Rows reopened();
  // Replaces the store with its files as they are now, as if the process had been killed. No fold
  // may be under way.
  void crash();

  // The journal's files, oldest first.
  std::vector<fs::path> segments() const;

  const test::TempDir temp;
  const fs::path path = temp / "store";
  FaultyFiles files;
  std::atomic<int> background_errors = 0;
  Options options;
  std::unique_ptr<Disk> disk;
};

Rows rows_of(const Disk& disk, std::string_view begin = "", std::string_view end = "");
std::string read_file(const fs::path& path);
void write_file(const fs::path& path, std::string_view bytes);
// The contents of every file under `directory`, by path.
Rows files_under(const fs::path& directory);

}  // namespace tenure::embedded
