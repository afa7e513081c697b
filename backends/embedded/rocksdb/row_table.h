#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>

#include "embedded/rocksdb/directory.h"
#include "embedded/rocksdb/disk.h"
#include "embedded/rocksdb/net_changes.h"

namespace rocksdb {
class Snapshot;
}  // namespace rocksdb

namespace tenure::embedded {

// The folded rows, in RocksDB. They change only by whole sorted files, so RocksDB's own log and
// memtable stay empty. Methods throw StorageError or Corruption, and Unavailable once
// rocksdb_has_ended().
class RowTable {
 public:
  enum class Access : uint8_t { read, write };
  using Instant = std::shared_ptr<const rocksdb::Snapshot>;

  // Creates the database if the directory is not yet formatted.
  RowTable(const Directory& directory, Access access);
  RowTable(const RowTable&) = delete;
  RowTable& operator=(const RowTable&) = delete;
  ~RowTable();

  // The number of the last segment that was folded in, or zero.
  uint64_t last_segment() const;

  // Applies finished `changes` and records `last_segment`, atomically and durably. Waits while
  // compaction is behind. One call at a time. After a failure they may be applied or not.
  void ingest(const NetChanges& changes, uint64_t last_segment);

  // Keeps the rows as they are now, for a scan.
  Instant instant() const;

  // As Disk::scan, showing the rows as they would be after finished `changes`.
  void scan(std::string_view begin, std::string_view end, const NetChanges& changes,
            const Disk::RowVisitor& visit, const Instant& instant = nullptr) const;

 private:
  struct Open;

  std::shared_ptr<Open> open(Access access) const;
  std::shared_ptr<Open> for_reading() const;
  std::shared_ptr<Open> for_writing();

  const Directory& directory_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<Open> open_;  // Guarded by mutex_. Null after a failure to reopen.
};

}  // namespace tenure::embedded
