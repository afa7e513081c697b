#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "embedded/open.h"
#include "embedded/rocksdb/journal_record.h"

namespace tenure::embedded {

class Files;

// A durable, ordered table of opaque rows in one directory. Every method is thread-safe.
//
// A write takes four steps, so that RAM never has to be rolled back:
//
//   disk.reserve(estimate);                   // No lock held. May wait or throw: nothing changed.
//   lock the shards; apply the commands in RAM, describing them in `record`;
//   Disk::Ticket ticket = disk.append(record);  // Cannot fail.
//   unlock the shards;
//   disk.confirm(ticket);                     // May wait, or throw OutcomeUnknown.
//
// If a record outgrows its estimate just as the disk fills up, it is held in memory, in order, and
// written when space returns. Its confirm() throws OutcomeUnknown, and until then reserve() refuses
// other writes. So RAM and disk never disagree for good.
class Disk {
 public:
  // A place in the order of appended records. Zero stands for no record, and is always confirmed.
  using Ticket = uint64_t;
  // The views last until the call returns.
  using RowVisitor = std::function<void(std::string_view key, std::string_view value)>;

  // Opens `options.directory`, creating it if need be, and recovers what the last process left. A
  // read-only open creates and changes nothing, and on a full disk a store opens for reading.
  // Throws InvalidArgument if the path is not a store of a known format, NotFound if it is absent
  // and the open is read-only, Unavailable if the store is open elsewhere, StorageError or
  // Corruption.
  explicit Disk(const Options& options);
  // `files` must outlive the Disk.
  Disk(const Options& options, Files& files);
  // Makes every record durable. A failure goes to the background error callback.
  ~Disk();

  // Visits, in bytewise order, the rows with `begin <= key < end`; an empty `end` sets no bound.
  // It is for loading: records appended since the open may be missed. The visitor may throw, and
  // may itself scan. Throws StorageError or Corruption.
  void scan(std::string_view begin, std::string_view end, const RowVisitor& visit) const;

  // As scan(), for the rows of one value, which must not change meanwhile. Under max_memory it sees
  // the journal's puts and erasures too; otherwise only what was never loaded is read. Also throws
  // Unavailable in a forked child.
  void read(std::string_view begin, std::string_view end, const RowVisitor& visit) const;
  // Whether read() would find all that has been appended so far.
  bool can_read_back() const;
  // Visits every row in order, as they all were at one instant during the call. Throws as read().
  void scan_instant(const RowVisitor& visit) const;
  // The bytes in the directory's files.
  uint64_t size() const;

  // Makes room for a record of about `estimate` bytes (the size of the batch's arguments will do),
  // with slack to spare, waiting while the fold is behind. There is nothing to release. Usually it
  // only loads two atomics. Throws StorageError if the disk is full or failing, or the store is
  // read-only, and Unavailable in a forked child.
  void reserve(size_t estimate);

  // As reserve(), but for a small record that can be put off, such as a read's removal of an
  // expired key. It never waits, so locks may be held. On false, hide the key and leave it.
  bool has_room() const noexcept;

  // Adds the record to the journal, after a reserve() or a true has_room(). Call it with the locks
  // that order conflicting writes still held. An empty record costs nothing and gives ticket zero.
  Ticket append(const JournalRecord& record) noexcept;

  // Returns once the record is as durable as Options::sync promises: at once for every_second, and
  // for always after a sync, which concurrent callers share. Throws OutcomeUnknown otherwise.
  // Confirming a ticket confirms all lower ones. A write that may be lost need not be confirmed.
  void confirm(Ticket ticket);
  // Confirms every record so far as `always` would, whatever Options::sync is.
  void sync();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tenure::embedded
