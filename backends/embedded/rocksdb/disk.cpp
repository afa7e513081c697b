#include "embedded/rocksdb/disk.h"

#include <pthread.h>

#include <atomic>
#include <optional>
#include <thread>
#include <tuple>
#include <utility>

#include "embedded/rocksdb/directory.h"
#include "embedded/rocksdb/journal.h"
#include "embedded/rocksdb/net_changes.h"
#include "embedded/rocksdb/table.h"

namespace tenure::embedded {
namespace {

// How many forks lie between this process and the first that opened a store.
std::atomic<unsigned> fork_depth = 0;

unsigned watch_forks() {
  [[maybe_unused]] static const int once = ::pthread_atfork(nullptr, nullptr, [] { ++fork_depth; });
  return fork_depth;
}

// Reads the segments that follow number `folded`, up to the first break in them. A power cut can
// cause a break only after the last sync, and segments are synced in order.
void read_history(const Directory& directory, const Journal::Segments& segments, uint64_t folded,
                  NetChanges& changes) {
  uint64_t expected = folded + 1;
  std::string first_break;
  for (const auto& segment : segments) {
    if (first_break.empty() && segment->number() != expected) {
      first_break =
          directory.path_of({expected, SegmentName::Stage::synced}).string() + " is missing";
    }
    if (first_break.empty()) {
      if (!segment->read_into(changes)) first_break = segment->path().string() + " is cut short";
      ++expected;
    } else if (segment->name().stage == SegmentName::Stage::synced) {
      throw Corruption(first_break);
    }
  }
  changes.finish();
}

}  // namespace

struct Disk::State {
  State(const Options& options, Files& files)
      : on_error(options.settings.on_background_error),
        directory(options, files),
        table(directory, options.settings),
        folded(table.last_segment()) {
    if (!directory.is_formatted()) directory.mark_formatted();
    for (const SegmentName& name : directory.segments()) {
      if (name.number > folded) {
        left_behind.push_back(std::make_shared<Segment>(directory, name));
      } else if (!options.settings.read_only) {
        files.remove(directory.path_of(name));
      }
    }
    if (options.settings.read_only) {
      read_history(directory, left_behind, folded, unfolded);
      return;
    }
    fold_remains(std::exchange(left_behind, {}));
    journal.emplace(directory, folded + 1, options);
    folder =
        std::jthread([this](const std::stop_token& stop) { fold_continually(*journal, stop); });
  }

  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    if (!journal) return;
    folder = {};
    if (!attempt([this] { fold_remains(journal->close()); })) attempt([this] { journal->sync(); });
  }

  // Folds all that is left of a journal, in one step.
  void fold_remains(Journal::Segments segments) {
    std::erase_if(segments, [this](const auto& segment) {
      if (segment->number() <= folded) segment->remove();
      return segment->number() <= folded;
    });
    if (segments.empty()) return;
    NetChanges changes;
    read_history(directory, segments, folded, changes);
    // A run that wrote nothing leaves nothing, and the next takes the same number.
    if (segments.size() > 1 || !changes.empty()) ingest(changes, segments.back()->number());
    for (const auto& segment : segments) segment->remove();
  }

  void fold_continually(Journal& source, const std::stop_token& stop) {
    NetChanges changes;
    while (const auto segment = source.next_to_fold(stop)) {
      try {
        if (segment->number() > folded) {
          changes.clear();
          read_history(directory, {segment}, folded, changes);
          ingest(changes, segment->number());
        }
        segment->remove();
        source.fold_succeeded();
      } catch (const Error& error) {
        source.fold_failed(error, stop);
      } catch (const std::bad_alloc&) {
        source.fold_failed(StorageError("no memory to fold " + segment->path().string()), stop);
      }
    }
  }

  void ingest(const NetChanges& changes, uint64_t last_segment) {
    table.ingest(changes, last_segment);
    folded = last_segment;
  }

  // For work whose failure no call can report.
  bool attempt(const std::function<void()>& work) const {
    try {
      work();
      return true;
    } catch (const Error& error) {
      if (on_error) on_error(error);
    } catch (const std::exception& error) {
      if (on_error) on_error(StorageError(directory.path().string() + ": " + error.what()));
    }
    return false;
  }

  bool is_inherited() const {
    return opened_at_depth != fork_depth.load(std::memory_order_relaxed);
  }

  Journal& writable_journal() {
    if (journal && !is_inherited()) return *journal;
    const std::string store = "the store in " + directory.path().string();
    if (!journal) throw StorageError(store + " is open read-only");
    throw Unavailable(store + " was opened before a fork, and only the parent can write to it");
  }

  const unsigned opened_at_depth = watch_forks();
  const ErrorCallback on_error;
  Directory directory;
  Table table;
  uint64_t folded;  // The last segment in the table. It is the folder's while that runs.
  // A read-only store cannot fold, so it shows the journal's changes over the table.
  Journal::Segments left_behind;
  NetChanges unfolded;
  std::optional<Journal> journal;  // Unless read-only.
  std::jthread folder;
};

Disk::Disk(const Options& options) : Disk(options, Files::system()) {}

Disk::Disk(const Options& options, Files& files)
    : state_(std::make_unique<State>(options, files)) {}

Disk::~Disk() {
  // The files and threads are the parent's.
  if (state_->is_inherited()) std::ignore = state_.release();
}

void Disk::scan(std::string_view begin, std::string_view end, const RowVisitor& visit) const {
  state_->table.scan(begin, end, state_->unfolded, visit);
}

void Disk::reserve(size_t estimate) { state_->writable_journal().reserve(estimate); }

bool Disk::has_room() const noexcept {
  const std::optional<Journal>& journal = state_->journal;
  return journal && !state_->is_inherited() && journal->has_room();
}

Disk::Ticket Disk::append(const Record& record) noexcept {
  return record.empty() ? 0 : state_->writable_journal().append(record.bytes());
}

void Disk::confirm(Ticket ticket) {
  if (ticket != 0) state_->writable_journal().confirm(ticket);
}

}  // namespace tenure::embedded
