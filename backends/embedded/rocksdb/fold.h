#pragma once

#include <cstdint>
#include <stop_token>
#include <thread>

#include "embedded/rocksdb/directory.h"
#include "embedded/rocksdb/journal.h"
#include "embedded/rocksdb/journal_index.h"
#include "embedded/rocksdb/net_changes.h"
#include "embedded/rocksdb/row_table.h"

namespace tenure::embedded {

// A directory's rows as they are, without changing a file: the table, and over it what a fold of
// the journal would change.
class Snapshot {
 public:
  explicit Snapshot(const Directory& directory);

  void scan(std::string_view begin, std::string_view end, const Disk::RowVisitor& visit) const {
    table_.scan(begin, end, unfolded_, visit);
  }

 private:
  RowTable table_;
  Journal::Segments segments_;
  NetChanges unfolded_;
};

// A directory being written: a journal, and the thread that folds its segments into the table.
class Fold {
 public:
  // Finishes making a new store, or folds what the last process left.
  Fold(Directory& directory, const Options& options);
  Fold(const Fold&) = delete;
  Fold& operator=(const Fold&) = delete;
  // Folds the rest of the journal, or failing that syncs it.
  ~Fold();

  Journal& journal() { return journal_; }
  const RowTable& table() const { return table_; }

  // As Disk's methods of these names.
  void read(std::string_view begin, std::string_view end, const Disk::RowVisitor& visit);
  void scan_instant(const Disk::RowVisitor& visit);

 private:
  // Returns the number for the next segment.
  uint64_t recover();
  void fold_remains(const Journal::Segments& segments);
  void fold_continually(const std::stop_token& stop);
  bool ingest_unless_exiting(const NetChanges& changes, uint64_t last_segment);
  void ingest(const NetChanges& changes, uint64_t last_segment);

  Directory& directory_;
  const ErrorCallback on_error_;
  RowTable table_;
  uint64_t folded_;  // The last segment in the table. It is the thread's while that runs.
  Journal journal_;
  JournalIndex index_;
  std::jthread thread_;
};

}  // namespace tenure::embedded
