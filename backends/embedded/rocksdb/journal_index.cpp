#include "embedded/rocksdb/journal_index.h"

namespace tenure::embedded {

std::string_view JournalIndex::ByKey::key_of(std::string_view change) {
  RowChange parsed;
  JournalRecord::take_change(change, parsed);
  return parsed.key;
}

void JournalIndex::Part::add(std::string_view record) {
  RowChange parsed;
  for (std::string_view rest = record; JournalRecord::take_change(rest, parsed); record = rest) {
    if (parsed.kind == RowChange::Kind::erase_range) continue;
    const std::string_view change = record.substr(0, record.size() - rest.size());
    const auto [place, is_new] = changes.insert(change);
    if (!is_new) changes.insert(changes.erase(place), change);
  }
}

void JournalIndex::find(const Journal::Extents& journal, std::string_view begin,
                        std::string_view end, NetChanges& changes) {
  if (journal.empty()) return;
  const std::lock_guard lock(mutex_);
  const uint64_t oldest = journal.front().segment->number();
  parts_.erase(parts_.begin(), parts_.lower_bound(oldest));
  for (const auto& [segment, size] : journal) {
    Part& part = parts_[segment->number()];
    part.indexed = segment->visit_records(part.indexed, size,
                                          [&](std::string_view record) { part.add(record); });
    for (auto change = part.changes.lower_bound(Key{begin});
         change != part.changes.end() && ByKey::key_of(*change) < end; ++change) {
      changes.add(*change);
    }
  }
}

}  // namespace tenure::embedded
