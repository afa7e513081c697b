#include "embedded/rocksdb/net_changes.h"

#define XXH_INLINE_ALL
#include <endian.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <queue>
#include <utility>

#include "embedded/rocksdb/journal_record.h"

namespace tenure::embedded {
namespace {

using Row = NetChanges::Row;

// Enough cache misses to overlap, and few enough to stay within the index's spare half.
constexpr size_t most_pending = 32;

// A sort word is seven bytes of a key, then how many of those the key really has.
constexpr size_t word_bytes = 7;

uint64_t sort_word(std::string_view rest) {
  uint64_t word = 0;
  if (rest.size() >= sizeof word) {
    std::memcpy(&word, rest.data(), sizeof word);
  } else {
    std::memcpy(&word, rest.data(), rest.size());
  }
  return (be64toh(word) & ~uint64_t{0xFF}) | std::min(rest.size(), word_bytes);
}

// Keys lie all over the journal, so comparing them directly would miss the cache each time. This
// sorts by a word of each key, then sorts each run of equal words by the next. Keys are distinct.
void sort_by_key(std::span<Row> all) {
  std::vector<std::pair<std::span<Row>, size_t>> unsorted{{all, 0}};
  while (!unsorted.empty()) {
    const auto [rows, depth] = unsorted.back();
    unsorted.pop_back();
    for (Row& row : rows) row.sort_word = sort_word(row.key().substr(depth));
    if (!std::ranges::is_sorted(rows, {}, &Row::sort_word)) {
      std::ranges::sort(rows, {}, &Row::sort_word);
    }
    for (size_t first = 0, last = 0; first < rows.size(); first = last) {
      while (last < rows.size() && rows[last].sort_word == rows[first].sort_word) ++last;
      if (last - first > 1) {
        unsorted.emplace_back(rows.subspan(first, last - first), depth + word_bytes);
      }
    }
  }
}

}  // namespace

bool NetChanges::add(std::string_view record) {
  while (!record.empty()) {
    RowChange change;
    if (!JournalRecord::take_change(record, change)) return false;
    if (change.kind == RowChange::Kind::erase_range) {
      if (change.key < change.value) ranges_.push_back({change.key, change.value});
      continue;
    }
    const auto hash = static_cast<uint32_t>(XXH3_64bits(change.key.data(), change.key.size()));
    __builtin_prefetch(&index_[hash & (index_.size() - 1)]);
    pending_.push_back({.start = change.key.data(),
                        .key_size = static_cast<uint32_t>(change.key.size()),
                        .value_size = change.kind == RowChange::Kind::erase
                                          ? Row::no_value
                                          : static_cast<uint32_t>(change.value.size()),
                        .ranges_before = static_cast<uint32_t>(ranges_.size()),
                        .hash = hash,
                        .sort_word = 0});
    if (pending_.size() == most_pending) settle_pending();
  }
  return true;
}

void NetChanges::settle_pending() {
  for (const Row& row : pending_) settle(row);
  pending_.clear();
  if (2 * rows_.size() > index_.size()) grow_index();
}

void NetChanges::settle(const Row& row) {
  for (size_t at = row.hash;; ++at) {
    Slot& slot = index_[at & (index_.size() - 1)];
    if (slot.row == 0) {
      rows_.push_back(row);
      slot = {row.hash, static_cast<uint32_t>(rows_.size())};
      return;
    }
    if (slot.hash == row.hash && rows_[slot.row - 1].key() == row.key()) {
      rows_[slot.row - 1] = row;
      return;
    }
  }
}

void NetChanges::grow_index() {
  const std::vector<Slot> old = std::exchange(index_, std::vector<Slot>(2 * index_.size()));
  const size_t mask = index_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.row == 0) continue;
    size_t at = slot.hash & mask;
    while (index_[at].row != 0) at = (at + 1) & mask;
    index_[at] = slot;
  }
}

void NetChanges::finish() {
  settle_pending();
  sort_by_key(rows_);
  if (ranges_.empty()) return;
  drop_rows_erased_by_ranges();
  merge_ranges();
}

// In RocksDB a range erasure does not hide the puts of its own file, so they must be left out.
void NetChanges::drop_rows_erased_by_ranges() {
  std::vector<size_t> by_begin(ranges_.size());
  std::iota(by_begin.begin(), by_begin.end(), 0);
  std::ranges::sort(by_begin, {}, [this](size_t range) { return ranges_[range].begin; });

  std::priority_queue<size_t> begun;  // The latest is on top.
  auto next = by_begin.begin();
  size_t kept = 0;
  for (const Row& row : rows_) {
    while (next != by_begin.end() && ranges_[*next].begin <= row.key()) begun.push(*next++);
    while (!begun.empty() && ranges_[begun.top()].end <= row.key()) begun.pop();
    if (begun.empty() || begun.top() < row.ranges_before) rows_[kept++] = row;
  }
  rows_.resize(kept);
}

void NetChanges::merge_ranges() {
  std::ranges::sort(ranges_, {}, &Range::begin);
  size_t last = 0;
  for (const Range& range : ranges_) {
    if (range.begin <= ranges_[last].end) {
      ranges_[last].end = std::max(ranges_[last].end, range.end);
    } else {
      ranges_[++last] = range;
    }
  }
  ranges_.resize(last + 1);
}

void NetChanges::clear() {
  rows_.clear();
  ranges_.clear();
  pending_.clear();
  std::ranges::fill(index_, Slot{});
}

}  // namespace tenure::embedded
