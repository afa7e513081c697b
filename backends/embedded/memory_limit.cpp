#include "embedded/memory_limit.h"

#include <absl/strings/str_cat.h>

namespace tenure::embedded {
namespace {

// Values always get a sixteenth of what keys take, or the hand would go round for next to nothing.
constexpr int64_t keys_per_value_byte = 16;
// Dropping goes this many bytes further than it must, at most, so that it is not needed at each
// write.
constexpr int64_t most_dropped_ahead = 256 << 10;
// One value may take this many bytes however low the limit is.
constexpr int64_t value_always_allowed = 8 << 20;
// A table's whole segment, since a part of one costs as much to visit.
constexpr size_t keys_under_one_lock = 896;

bool is_worth_dropping(const Entry& entry) {
  const Value value = entry.value();
  return !value.cold && (value.box != nullptr || entry.usage().values > 0);
}

// Returns the box that the key held, if any.
std::unique_ptr<Box> make_cold(Shard& shard, Entry& entry) {
  const Value warm = entry.value();
  Value cold{.type = warm.type, .cold = true, .deadline = warm.deadline};
  std::unique_ptr<Box> shell;
  if (warm.box != nullptr) {
    shell = std::make_unique<ColdBox>(warm.box->id, is_one_chunk(warm));
    shell->erasures = warm.box->erasures;
    cold.box = shell.get();
  }
  shard.put({entry.name(), entry.table_hash()}, &entry, cold, 0);
  if (shell.release() != nullptr) shard.count({.values = -warm.box->bytes});
  return std::unique_ptr<Box>(warm.box);
}

}  // namespace

MemoryLimit::MemoryLimit(uint64_t bytes, Keyspace& keyspace, const Disk* disk)
    : bytes_(static_cast<int64_t>(std::min<uint64_t>(bytes, never / 2))),
      keyspace_(keyspace),
      disk_(disk) {
  keyspace.keep_running_usage();
  share_one_heap();
}

int64_t MemoryLimit::room_for_values() const {
  const int64_t keys = keyspace_.running_usage().keys;
  return std::max(bytes_ - keys, keys / keys_per_value_byte);
}

bool MemoryLimit::is_passed() const {
  return disk_ != nullptr ? keyspace_.running_usage().values > room_for_values() : !admits(0);
}

bool MemoryLimit::admits(size_t size) const {
  const Usage used = keyspace_.running_usage();
  if (disk_ != nullptr) return used.keys + (used.keys / keys_per_value_byte) <= bytes_;
  return used.keys + used.values + static_cast<int64_t>(size) <= bytes_;
}

void MemoryLimit::refuse_growth() const {
  throw LimitExceeded(
      absl::StrCat(disk_ != nullptr ? "the keys alone fill" : "the write would pass",
                   " max_memory (", bytes_, " bytes): erase some data, or raise the limit"));
}

void MemoryLimit::check_values(const Transaction& transaction) const {
  if (disk_ == nullptr) return;
  const int64_t largest = std::max(room_for_values() / 2, value_always_allowed);
  for (const Slot* slot : transaction.slots()) {
    const Box* box = slot->value.box;
    if (box == nullptr || !slot->box_changed || box->bytes <= largest) continue;
    throw LimitExceeded(absl::StrCat("a value would take more than ", largest,
                                     " bytes, the most that max_memory leaves for one: split it "
                                     "over several keys, or raise the limit"));
  }
}

size_t MemoryLimit::largest_loaded() const {
  return static_cast<size_t>(std::max(bytes_, 2 * value_always_allowed));
}

void MemoryLimit::drop_values() {
  if (disk_ == nullptr) return;
  const std::lock_guard lock(hand_mutex_);
  if (!is_passed()) return;
  const int64_t room = room_for_values();
  const int64_t goal = room - std::min(room / 8, most_dropped_ahead);
  // Two whole rounds find every value that is not in use.
  for (size_t shards = 0; shards <= 2 * Keyspace::shard_count;) {
    if (keyspace_.running_usage().values <= goal || !advance_hand(goal)) return;
    if (hand_cursor_ < NameTable<Entry>::end_cursor) continue;
    hand_shard_ = (hand_shard_ + 1) % Keyspace::shard_count;
    hand_cursor_ = 0;
    ++shards;
  }
}

bool MemoryLimit::advance_hand(int64_t goal) {
  std::vector<std::unique_ptr<Box>> dropped;  // Freed after the shard is unlocked.
  std::vector<Entry*> unused;
  Shard& shard = keyspace_.shard(hand_shard_);
  const std::lock_guard lock(shard.mutex);
  if (shard.usage.keys > 0 && !disk_->can_read_back()) return false;
  hand_cursor_ = shard.entries.scan(hand_cursor_, keys_under_one_lock, [&](Entry& entry) {
    if (!entry.forget_use() && is_worth_dropping(entry)) unused.push_back(&entry);
  });
  for (Entry* entry : unused) {
    if (keyspace_.running_usage().values <= goal) break;
    if (!shard.pins.contains(entry->name())) dropped.push_back(make_cold(shard, *entry));
  }
  return true;
}

}  // namespace tenure::embedded
