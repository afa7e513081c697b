#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "embedded/brief_mutex.h"
#include "embedded/rocksdb/directory.h"
#include "embedded/rocksdb/disk.h"
#include "embedded/rocksdb/segment.h"

namespace tenure::embedded {

// The segments that are not folded yet, and the thread that syncs them.
//
// Records are numbered by their tickets, and become durable in that order, through a sync or
// through the fold, whichever comes first: a segment that is folded in time never has to reach the
// disk. No lock is held during a sync. reserve, has_room, append and confirm are Disk's.
class Journal {
 public:
  using Ticket = Disk::Ticket;
  using Segments = std::vector<std::shared_ptr<Segment>>;
  struct Extent {
    std::shared_ptr<const Segment> segment;
    size_t size;
  };
  using Extents = std::vector<Extent>;

  Journal(const Directory& directory, uint64_t first_number, const Options& options);

  void reserve(size_t estimate) {
    if (room_.load(std::memory_order_relaxed) < estimate + slack) make_room(estimate + slack);
  }
  bool has_room() const { return room_.load(std::memory_order_relaxed) >= slack / 2; }
  Ticket append(std::string_view record);
  void confirm(Ticket ticket);
  void confirm_all();

  // What is written and not yet folded, oldest first. No segment starts or goes while `meanwhile`
  // runs, so the table then holds all that is older, and nothing newer.
  Extents unfolded(const std::function<void()>& meanwhile = nullptr);
  // Whether some record is only in memory.
  bool holds_records();

  // Waits for the oldest sealed segment. Returns null once a stop is requested.
  std::shared_ptr<Segment> next_to_fold(const std::stop_token& stop);
  // The fold reports on that segment with one of these. The second returns when it is time to try
  // again, and meanwhile writers get the error instead of waiting.
  void fold_succeeded();
  void fold_failed(const Error& error, const std::stop_token& stop);
  // Nothing more will be folded, since the process is exiting. The journal may now grow freely.
  void fold_ended();

  // Ends all writing, and returns the segments that are left to fold.
  Segments close();
  // Makes every record that is in a segment durable. Throws StorageError.
  void sync();

 private:
  // Bytes of room for the records of other writers, and for an estimate that is too low.
  static constexpr size_t slack = 64 << 10;

  struct Unfolded {
    std::shared_ptr<Segment> segment;
    Ticket last_ticket = 0;  // Set when it is sealed.
    size_t synced = 0;       // Bytes.
  };

  using Lock = std::unique_lock<BriefMutex>;

  void make_room(size_t size);
  void sync_periodically(const std::stop_token& stop);

  // These need mutex_.
  void confirm(Ticket ticket, Sync sync, Lock& lock);
  void start_segment(size_t record_size);
  void seal_active();
  void write(const Segment::Frame& frame);
  void write_held();
  void note_unsynced();
  bool lacks_a_seal() const;
  bool must_wait_for_fold() const;
  void publish_room();
  void sync_through(Ticket ticket, Lock& lock);
  void sync_segments(Lock& lock);

  const Directory& directory_;
  const Sync sync_;
  const size_t largest_size_;
  const ErrorCallback on_error_;

  // The largest record that a writer may count on adding. Stored under mutex_.
  std::atomic<size_t> room_ = 0;
  std::atomic<Ticket> written_ = 0;  // The last record that is in a segment. Stored under mutex_.

  BriefMutex mutex_;           // Guards all that follows.
  Segment* active_ = nullptr;  // The last of segments_, unless that is sealed.
  Ticket appended_ = 0;
  Ticket durable_ = 0;
  std::optional<std::chrono::steady_clock::time_point> sync_due_;
  std::deque<std::string> held_;  // The records after written_, for which there was no space.
  std::deque<Unfolded> segments_;
  uint64_t next_number_;
  size_t next_size_;
  bool syncing_ = false;
  std::string write_error_;  // Why records are held.
  // A sync that failed may have lost pages for good, so no later one can vouch for the segments up
  // to this number. Only the fold, which verifies them, can.
  uint64_t last_unsyncable_ = 0;
  std::string sync_error_;
  std::string fold_error_;  // Empty unless the last fold failed, or folding has ended.
  bool fold_has_ended_ = false;

  std::condition_variable_any progress_;  // A sync or a fold ended.
  std::condition_variable_any sealed_;    // There is a segment to fold.
  std::condition_variable_any unsynced_;  // sync_due_ was set.
  std::jthread syncer_;
};

}  // namespace tenure::embedded
