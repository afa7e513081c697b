#include "embedded/rocksdb/journal.h"

#include <algorithm>
#include <utility>

namespace tenure::embedded {
namespace {

using namespace std::chrono_literals;

// In bytes. Segments start small, so that a small store takes little disk, and grow. A larger one
// lets the fold skip more overwritten rows, and takes longer to recover.
constexpr size_t smallest_segment = 256 << 10;
constexpr size_t largest_segment = 64 << 20;
// With max_memory, since unfolded segments are in RAM too.
constexpr size_t largest_segment_under_a_limit = 8 << 20;
constexpr size_t segment_growth = 4;

// With the active one. Beyond this, writers wait for the fold.
constexpr size_t most_segments = 3;

// The rest of the promised second is for the sync itself.
constexpr auto sync_delay = 900ms;
// A try writes a whole segment out, so a full disk is not tried much more often.
constexpr auto fold_retry_delay = 250ms;

}  // namespace

Journal::Journal(const Directory& directory, uint64_t first_number, const Options& options)
    : directory_(directory),
      sync_(options.sync),
      largest_size_(options.max_memory != 0 ? largest_segment_under_a_limit : largest_segment),
      on_error_(options.settings.on_background_error),
      next_number_(first_number),
      next_size_(smallest_segment),
      syncer_([this](const std::stop_token& stop) { sync_periodically(stop); }) {
  try {
    make_room(slack);
  } catch (const StorageError&) {
    // Reads can do without. The first write tries again, and reports.
  }
}

void Journal::make_room(size_t size) {
  Lock lock(mutex_);
  while (must_wait_for_fold()) {
    if (!fold_error_.empty()) throw StorageError(fold_error_);
    progress_.wait(lock);
  }
  write_held();
  if (active_ == nullptr || active_->room() < size) start_segment(size);
  publish_room();
}

// Recovery would not read past a segment that could not be sealed, so that one is folded first.
bool Journal::lacks_a_seal() const {
  return active_ == nullptr && !segments_.empty() && !segments_.back().segment->is_sealed();
}

bool Journal::must_wait_for_fold() const {
  return (segments_.size() > most_segments && !fold_has_ended_) || lacks_a_seal() ||
         (last_unsyncable_ != 0 && !segments_.empty() &&
          segments_.front().segment->number() <= last_unsyncable_);
}

void Journal::publish_room() {
  const bool open = active_ != nullptr && held_.empty() && !must_wait_for_fold();
  room_.store(open ? active_->room() : 0, std::memory_order_relaxed);
}

void Journal::start_segment(size_t record_size) {
  const size_t least = std::max(Segment::size_to_hold(record_size), smallest_segment);
  // A failed attempt may have been unable to remove its file.
  directory_.files().remove(directory_.path_of({next_number_}));
  std::shared_ptr<Segment> segment;
  try {
    segment = std::make_shared<Segment>(directory_, next_number_, std::max(least, next_size_));
  } catch (const StorageError&) {
    if (next_size_ <= least) throw;
    next_size_ = smallest_segment;
    segment = std::make_shared<Segment>(directory_, next_number_, least);
  }
  seal_active();
  if (lacks_a_seal()) {
    segment->remove();
    throw StorageError(write_error_);
  }
  segments_.push_back({segment});
  active_ = segment.get();
  ++next_number_;
  next_size_ = std::min(segment_growth * next_size_, largest_size_);
}

void Journal::seal_active() {
  if (active_ == nullptr) return;
  try {
    active_->seal();
  } catch (const StorageError& error) {
    write_error_ = error.what();
  }
  active_ = nullptr;
  publish_room();
  segments_.back().last_ticket = written_;
  sealed_.notify_one();
}

Journal::Ticket Journal::append(std::string_view record) {
  const Segment::Frame frame(record);
  const std::lock_guard lock(mutex_);
  try {
    if (!held_.empty()) write_held();
    write(frame);
  } catch (const StorageError& error) {
    write_error_ = error.what();
    held_.emplace_back(record);
    note_unsynced();
  }
  publish_room();
  return ++appended_;
}

void Journal::write(const Segment::Frame& frame) {
  if (active_ == nullptr || active_->room() < frame.record.size()) {
    start_segment(frame.record.size());
  }
  active_->append(frame);
  written_.store(written_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  note_unsynced();
}

void Journal::write_held() {
  for (; !held_.empty(); held_.pop_front()) write(Segment::Frame(held_.front()));
}

void Journal::note_unsynced() {
  if (sync_due_) return;
  sync_due_ = std::chrono::steady_clock::now() + sync_delay;
  unsynced_.notify_one();
}

void Journal::confirm(Ticket ticket) {
  if (sync_ == Sync::every_second && ticket <= written_.load(std::memory_order_acquire)) return;
  Lock lock(mutex_);
  confirm(ticket, sync_, lock);
}

void Journal::confirm_all() {
  Lock lock(mutex_);
  confirm(appended_, Sync::always, lock);
}

void Journal::confirm(Ticket ticket, Sync sync, Lock& lock) {
  try {
    if (ticket > written_) throw StorageError(write_error_);
    if (sync == Sync::always) sync_through(ticket, lock);
  } catch (const StorageError& error) {
    throw OutcomeUnknown(std::string("the write was applied but may not last: ") + error.what());
  }
}

void Journal::sync() {
  Lock lock(mutex_);
  sync_through(written_, lock);
}

void Journal::sync_through(Ticket ticket, Lock& lock) {
  progress_.wait(lock, [&] { return !syncing_ || durable_ >= ticket; });
  if (durable_ >= ticket) return;
  if (segments_.front().segment->number() <= last_unsyncable_) throw StorageError(sync_error_);
  sync_segments(lock);
}

void Journal::sync_segments(Lock& lock) {
  const Ticket last = written_;
  std::vector<std::pair<std::shared_ptr<Segment>, size_t>> work;
  for (Unfolded& unfolded : segments_) {
    const size_t used = unfolded.segment->used();
    if (std::exchange(unfolded.synced, used) < used) work.emplace_back(unfolded.segment, used);
  }
  syncing_ = true;
  lock.unlock();
  std::optional<std::string> failure;
  try {
    for (const auto& [segment, size] : work) segment->sync(size);
  } catch (const std::exception& error) {
    failure = error.what();
  }
  work.clear();  // Unmapping a folded segment is slow.
  lock.lock();
  syncing_ = false;
  progress_.notify_all();
  if (!failure) {
    durable_ = std::max(durable_, last);
    return;
  }
  sync_error_ = *failure;
  last_unsyncable_ = next_number_ - 1;
  seal_active();
  publish_room();
  throw StorageError(sync_error_);
}

void Journal::sync_periodically(const std::stop_token& stop) {
  Lock lock(mutex_);
  while (unsynced_.wait(lock, stop, [this] { return sync_due_.has_value(); })) {
    const auto due = sync_due_.value_or(std::chrono::steady_clock::now());
    unsynced_.wait_until(lock, stop, due, [] { return false; });
    if (stop.stop_requested()) return;
    try {
      sync_due_.reset();
      if (!held_.empty()) note_unsynced();
      sync_through(written_, lock);
      write_held();
      publish_room();
    } catch (const StorageError& error) {
      lock.unlock();
      if (on_error_) on_error_(error);
      lock.lock();
    }
  }
}

Journal::Extents Journal::unfolded(const std::function<void()>& meanwhile) {
  const std::lock_guard lock(mutex_);
  Extents extents;
  for (const Unfolded& one : segments_) extents.push_back({one.segment, one.segment->used()});
  if (meanwhile) meanwhile();
  return extents;
}

bool Journal::holds_records() {
  const std::lock_guard lock(mutex_);
  return !held_.empty();
}

std::shared_ptr<Segment> Journal::next_to_fold(const std::stop_token& stop) {
  Lock lock(mutex_);
  sealed_.wait(lock, stop,
               [this] { return !segments_.empty() && segments_.front().segment.get() != active_; });
  return stop.stop_requested() ? nullptr : segments_.front().segment;
}

void Journal::fold_succeeded() {
  const std::lock_guard lock(mutex_);
  durable_ = std::max(durable_, segments_.front().last_ticket);
  segments_.pop_front();
  fold_error_.clear();
  publish_room();
  progress_.notify_all();
}

void Journal::fold_failed(const Error& error, const std::stop_token& stop) {
  Lock lock(mutex_);
  const bool is_news = fold_error_.empty();
  fold_error_ = error.what();
  progress_.notify_all();
  lock.unlock();
  if (is_news && on_error_) on_error_(error);
  lock.lock();
  sealed_.wait_for(lock, stop, fold_retry_delay, [] { return false; });
}

void Journal::fold_ended() {
  const std::lock_guard lock(mutex_);
  fold_has_ended_ = true;
  fold_error_ = "the journal had an I/O error, and cannot be repaired while the process exits";
  publish_room();
  progress_.notify_all();
}

Journal::Segments Journal::close() {
  syncer_ = {};
  Lock lock(mutex_);
  std::optional<StorageError> failure;
  try {
    write_held();
  } catch (const StorageError& error) {
    failure = error;
  }
  seal_active();
  Segments left;
  for (const Unfolded& unfolded : segments_) left.push_back(unfolded.segment);
  lock.unlock();
  if (failure && on_error_) on_error_(*failure);
  return left;
}

}  // namespace tenure::embedded
