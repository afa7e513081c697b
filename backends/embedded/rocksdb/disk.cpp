#include "embedded/rocksdb/disk.h"

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>

#include "embedded/rocksdb/directory.h"
#include "embedded/rocksdb/fold.h"
#include "store/forks.h"

namespace tenure::embedded {

// Recovery needs free space. Without it the store opens as a read-only one does, with a snapshot,
// and a later write tries again.
struct Disk::State {
  State(Options open_options, Files& files)
      : options(std::move(open_options)), directory(options, files) {
    if (!directory.is_formatted()) {
      start_writing();
    } else if (options.settings.read_only || !try_to_start_writing()) {
      snapshot = std::make_shared<Snapshot>(directory);
    }
  }

  void start_writing() {
    journal.store(&fold.emplace(directory, options).journal(), std::memory_order_release);
    snapshot = nullptr;
  }

  bool try_to_start_writing() {
    // A try reads the whole journal, so not each refused write makes one.
    constexpr std::chrono::milliseconds retry_delay(250);
    if (std::chrono::steady_clock::now() < next_try) return false;
    try {
      start_writing();
      return true;
    } catch (const StorageError& error) {
      why_not_writing = error.what();
      next_try = std::chrono::steady_clock::now() + retry_delay;
      return false;
    }
  }

  bool is_inherited() const { return opened_in != forks::generation(); }

  // Null if this process cannot write now.
  Journal* ready_journal() const {
    return is_inherited() ? nullptr : journal.load(std::memory_order_acquire);
  }

  // Null if this process has only a snapshot.
  Fold* readable_fold() {
    if (is_inherited()) {
      throw Unavailable("the store in " + with_real_paths(directory.path()) +
                        " was opened before a fork, and only the parent can read its files");
    }
    return ready_journal() != nullptr ? &*fold : nullptr;
  }

  Journal& writable_journal() {
    Journal* ready = ready_journal();
    return ready != nullptr ? *ready : obtain_journal();
  }

  [[gnu::cold]] Journal& obtain_journal() {
    const std::string store = "the store in " + with_real_paths(directory.path());
    if (options.settings.read_only) throw StorageError(store + " is open read-only");
    if (is_inherited()) {
      throw Unavailable(store + " was opened before a fork, and only the parent can write to it");
    }
    const std::lock_guard lock(mutex);
    if (!fold && !try_to_start_writing()) throw StorageError(why_not_writing);
    return fold->journal();
  }

  const uint64_t opened_in = forks::generation();
  std::atomic<Journal*> journal = nullptr;  // The fold's.
  const Options options;
  Directory directory;

  std::mutex mutex;                          // Guards all that follows.
  std::shared_ptr<const Snapshot> snapshot;  // Until there is a fold.
  std::optional<Fold> fold;
  std::string why_not_writing;
  std::chrono::steady_clock::time_point next_try;
};

Disk::Disk(const Options& options) : Disk(options, Files::system()) {}

Disk::Disk(const Options& options, Files& files)
    : state_(std::make_unique<State>(options, files)) {}

Disk::~Disk() {
  // The files and threads are the parent's.
  if (state_->is_inherited()) std::ignore = state_.release();
}

void Disk::scan(std::string_view begin, std::string_view end, const RowVisitor& visit) const {
  std::unique_lock lock(state_->mutex);
  const std::shared_ptr<const Snapshot> snapshot = state_->snapshot;
  lock.unlock();
  if (snapshot) {
    snapshot->scan(begin, end, visit);
  } else {
    state_->fold->table().scan(begin, end, {}, visit);
  }
}

void Disk::read(std::string_view begin, std::string_view end, const RowVisitor& visit) const {
  Fold* fold = state_->readable_fold();
  if (fold != nullptr && state_->options.max_memory != 0) return fold->read(begin, end, visit);
  scan(begin, end, visit);
}

bool Disk::can_read_back() const {
  Journal* journal = state_->ready_journal();
  return journal != nullptr ? !journal->holds_records() : !state_->is_inherited();
}

void Disk::scan_instant(const RowVisitor& visit) const {
  if (Fold* fold = state_->readable_fold()) return fold->scan_instant(visit);
  scan({}, {}, visit);
}

uint64_t Disk::size() const {
  uint64_t total = 0;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator file(state_->directory.path(), error);
       !error && file != std::filesystem::recursive_directory_iterator(); file.increment(error)) {
    std::error_code gone;
    const uint64_t size = file->file_size(gone);
    if (!gone) total += size;
  }
  return total;
}

void Disk::reserve(size_t estimate) { state_->writable_journal().reserve(estimate); }

bool Disk::has_room() const noexcept {
  const Journal* journal = state_->ready_journal();
  return journal != nullptr && journal->has_room();
}

Disk::Ticket Disk::append(const JournalRecord& record) noexcept {
  return record.empty() ? 0 : state_->writable_journal().append(record.bytes());
}

void Disk::sync() { state_->writable_journal().confirm_all(); }

void Disk::confirm(Ticket ticket) {
  if (ticket != 0) state_->writable_journal().confirm(ticket);
}

}  // namespace tenure::embedded
