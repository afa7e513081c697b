#include "embedded/rocksdb/fold.h"

#include <functional>
#include <new>
#include <string>

#include "embedded/rocksdb/process_exit.h"

namespace tenure::embedded {
namespace {

Journal::Segments open_segments(const Directory& directory) {
  Journal::Segments segments;
  for (const SegmentName& name : directory.segments()) {
    segments.push_back(std::make_shared<Segment>(directory, name));
  }
  return segments;
}

// Reads the segments that follow number `folded`, up to the first break in them. A power cut can
// cause a break only after the last sync, and segments are synced in order, so the history must
// reach number `synced`.
void read_history(const Directory& directory, const Journal::Segments& segments, uint64_t folded,
                  uint64_t synced, NetChanges& changes) {
  uint64_t expected = folded + 1;
  const auto missing = [&] {
    return with_real_paths(directory.path_of({expected, SegmentName::Stage::synced})) +
           " is missing";
  };
  std::string first_break;
  for (const auto& segment : segments) {
    if (segment->number() <= folded) continue;
    if (first_break.empty() && segment->number() != expected) first_break = missing();
    if (first_break.empty()) {
      if (!segment->read_into(changes))
        first_break = with_real_paths(segment->path()) + " is cut short";
      ++expected;
    } else if (segment->name().stage == SegmentName::Stage::synced) {
      throw Corruption(first_break);
    }
  }
  if (expected <= synced) throw Corruption(first_break.empty() ? missing() : first_break);
  changes.finish();
}

// Runs work whose failure no call can report, and returns whether it succeeded.
bool attempt(const std::function<void()>& work, const ErrorCallback& on_error) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (on_error) on_error(error);
  } catch (const std::bad_alloc&) {
    if (on_error) on_error(StorageError("there is no memory to fold the journal"));
  }
  return false;
}

}  // namespace

Snapshot::Snapshot(const Directory& directory)
    : table_(directory, RowTable::Access::read), segments_(open_segments(directory)) {
  read_history(directory, segments_, table_.last_segment(), directory.milestones().numbers().synced,
               unfolded_);
}

Fold::Fold(Directory& directory, const Options& options)
    : directory_(directory),
      on_error_(options.settings.on_background_error),
      table_(directory, RowTable::Access::write),
      folded_(table_.last_segment()),
      journal_(directory, recover(), options),
      thread_([this](const std::stop_token& stop) { fold_continually(stop); }) {}

Fold::~Fold() {
  thread_ = {};
  // What is not folded now is folded by the next open.
  const bool can_fold = !rocksdb_has_ended();
  const auto close = [&] {
    const Journal::Segments remains = journal_.close();
    if (can_fold) fold_remains(remains);
  };
  if (!attempt(close, on_error_) || !can_fold) {
    attempt([this] { journal_.sync(); }, on_error_);
  }
}

// A segment that is folded meanwhile is applied twice, in order, which changes nothing.
void Fold::read(std::string_view begin, std::string_view end, const Disk::RowVisitor& visit) {
  const Journal::Extents unfolded = journal_.unfolded();
  NetChanges changes;
  index_.find(unfolded, begin, end, changes);
  changes.finish();
  table_.scan(begin, end, changes, visit);
}

void Fold::scan_instant(const Disk::RowVisitor& visit) {
  RowTable::Instant instant;
  const Journal::Extents unfolded = journal_.unfolded([&] { instant = table_.instant(); });
  NetChanges changes;
  for (const auto& [segment, size] : unfolded) {
    segment->visit_records(0, size, [&](std::string_view record) { changes.add(record); });
  }
  changes.finish();
  table_.scan({}, {}, changes, visit, instant);
}

uint64_t Fold::recover() {
  if (!directory_.is_formatted()) directory_.mark_formatted();
  fold_remains(open_segments(directory_));
  return folded_ + 1;
}

// Segments after a break count as folded too, so they can never come back.
void Fold::fold_remains(const Journal::Segments& segments) {
  const uint64_t synced = directory_.milestones().numbers().synced;
  NetChanges changes;
  read_history(directory_, segments, folded_, synced, changes);
  if (segments.empty()) return;
  // A run that wrote nothing leaves nothing, and the next takes the same number.
  const bool unused =
      segments.back()->number() == folded_ + 1 && synced <= folded_ && changes.empty();
  if (!unused) ingest(changes, segments.back()->number());
  for (const auto& segment : segments) segment->remove();
}

void Fold::fold_continually(const std::stop_token& stop) {
  NetChanges changes;
  while (const auto segment = journal_.next_to_fold(stop)) {
    if (rocksdb_has_ended()) return journal_.fold_ended();
    attempt(
        [&] {
          changes.clear();
          read_history(directory_, {segment}, folded_, /*synced=*/0, changes);
          if (!ingest_unless_exiting(changes, segment->number())) return;
          segment->remove();
          journal_.fold_succeeded();
        },
        [&](const Error& error) { journal_.fold_failed(error, stop); });
  }
}

bool Fold::ingest_unless_exiting(const NetChanges& changes, uint64_t last_segment) {
  const ExitDelay delay;
  if (rocksdb_has_ended()) return false;
  ingest(changes, last_segment);
  return true;
}

void Fold::ingest(const NetChanges& changes, uint64_t last_segment) {
  if (last_segment > folded_) {
    table_.ingest(changes, last_segment);
    folded_ = last_segment;
  }
  directory_.milestones().raise({.folded = folded_});
}

}  // namespace tenure::embedded
