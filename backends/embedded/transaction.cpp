#include "embedded/transaction.h"

#include <bit>
#include <ranges>

#include "embedded/cold_values.h"
#include "embedded/keyspace_copy.h"
#include "embedded/packed.h"
#include "store/command_rules.h"

namespace tenure::embedded {
namespace {

// In keys. Up to here, comparing hashes one by one costs less than making a map.
constexpr size_t most_searched_linearly = 12;
// A box with up to this many elements is freed on the spot, in some tens of microseconds.
constexpr size_t most_freed_at_once = 256;
// Of a small value, in bytes. The processor sees for itself that a longer one is read in order.
constexpr size_t most_prefetched = 256;

uint64_t shard_bit(const Name& key) { return uint64_t{1} << Keyspace::shard_of(key); }

void prefetch(const void* start, size_t bytes) {
  constexpr uintptr_t line = 64;
  const auto* text = static_cast<const char*>(start);
  for (size_t offset = 0; offset < bytes; offset += line) __builtin_prefetch(text + offset);
  __builtin_prefetch(text + bytes);
}

}  // namespace

Transaction::~Transaction() {
  if (!locked_) return;
  if (has_changes()) roll_back();
  unlock(shards_);
}

Slot& Transaction::add(std::string_view key) {
  if (!slots_by_key_) {
    // Commands that name one key often share its text, which then needs no hashing.
    for (Slot* known : slots_) {
      if (known->key.text.data() == key.data() && known->key.text.size() == key.size()) {
        return *known;
      }
    }
  }
  const Name name(key);
  if (slots_by_key_) {
    if (const auto known = slots_by_key_->find(key); known != slots_by_key_->end()) {
      return *known->second;
    }
  } else {
    for (Slot* known : slots_) {
      if (known->key.hash == name.hash && known->key.text == key) return *known;
    }
  }
  Slot* slot = std::construct_at(scratch_.allocate<Slot>(1), name);
  slots_.push_back(slot);
  shards_ |= shard_bit(name);
  // Another core may have held the lock last.
  __builtin_prefetch(&keyspace_.shard(Keyspace::shard_of(name)), /*rw=*/1);
  if (slots_by_key_) {
    slots_by_key_->emplace(key, slot);
  } else if (slots_.size() > most_searched_linearly) {
    slots_by_key_ = std::make_unique<absl::flat_hash_map<std::string_view, Slot*>>();
    for (Slot* known : slots_) slots_by_key_->emplace(known->key.text, known);
  }
  return *slot;
}

void Transaction::lock() {
  if (shards_ == 0) return;
  for (uint64_t bits = shards_; bits != 0; bits &= bits - 1) {
    keyspace_.shard(std::countr_zero(bits)).mutex.lock();
  }
  locked_ = true;
  for (Slot* slot : slots_) {
    slot->stored = keyspace_.shard(Keyspace::shard_of(slot->key)).entries.find(slot->key);
  }
  // The clock is read after all the lookups, so that their cache misses overlap.
  bool any_cold = false;
  for (Slot* slot : slots_) {
    if (slot->stored != nullptr) fill(*slot, slot->stored);
    any_cold = any_cold || slot->value.cold;
  }
  if (any_cold) require_values(batch_, slots_);
  if (keyspace_.copy() != nullptr) save_for_backup();
}

void Transaction::save_for_backup() {
  if (batch_ != nullptr && !has_writes(*batch_)) return;
  for (const Slot* slot : slots_) keyspace_.copy()->save(slot->key, slot->stored);
}

void Transaction::keep_only(std::span<Slot* const> needed) noexcept {
  if (needed.empty() || has_changes()) return;
  uint64_t kept = 0;
  for (const Slot* slot : needed) kept |= shard_bit(slot->key);
  if (kept == shards_) return;
  unlock(std::exchange(shards_, kept) & ~kept);
  const auto is_unlocked = [&](const Slot* slot) { return (shard_bit(slot->key) & kept) == 0; };
  slots_.erase(std::remove_if(slots_.begin(), slots_.end(), is_unlocked), slots_.end());
}

void Transaction::unlock(uint64_t shards) noexcept {
  for (; shards != 0; shards &= shards - 1) {
    keyspace_.shard(std::countr_zero(shards)).mutex.unlock();
  }
}

void Transaction::fill(Slot& slot, Entry* entry) {
  slot.stored = entry;
  entry->note_use();
  slot.value = entry->value();
  if (slot.value.box != nullptr) prefetch(slot.value.box, sizeof(TableBox));
  prefetch(slot.value.bytes.data(), std::min(slot.value.bytes.size(), most_prefetched));
  slot.expired = entry->deadline() != no_deadline && entry->is_due(now());
  if (slot.expired) clear(slot);
}

bool Transaction::lock_and_expire(size_t shard, size_t limit, size_t& budget) {
  shards_ = uint64_t{1} << shard;
  lock();
  TimerWheel& wheel = keyspace_.shard(shard).wheel;
  while (Timer* timer = wheel.find_due(now(), budget)) {
    if (slots_.size() == limit) return true;
    auto* entry = static_cast<Entry*>(timer);
    const Name name(entry->name(), (uint64_t{shard} << 32U) | entry->table_hash());
    keyspace_.shard(shard).entries.prefetch_place(name);
    slots_.push_back(std::construct_at(scratch_.allocate<Slot>(1), name));
    fill(*slots_.back(), entry);
    cancelled_.emplace_back(entry, entry->deadline());
    keyspace_.shard(shard).reschedule(*entry, no_deadline, now());
  }
  return budget == 0 && wheel.earliest() <= now();
}

int64_t Transaction::commit() noexcept {
  int64_t earliest = never;
  for (Slot* slot : slots_) {
    if (slot->dirty || slot->box_changed || slot->rewritten) tell_observers(*slot);
    if (!slot->dirty) continue;
    Shard& shard = keyspace_.shard(Keyspace::shard_of(slot->key));
    const bool timed = slot->value.deadline != no_deadline;
    if (timed) earliest = std::min(earliest, slot->value.deadline);
    shard.put(slot->key, slot->stored, slot->value, timed ? now() : 0);
    if (slot->expired) ++shard.expired;
  }
  for (Box* box : created_) box->created = false;
  for (const Box* box : dropped_) box_growth_ -= box->bytes;
  if (box_growth_ != 0) keyspace_.shard(std::countr_zero(shards_)).count({.values = box_growth_});
  unlock(shards_);
  locked_ = false;

  for (const Change& change : changes_) Element::Deleter()(change.out);
  for (Box* dropped : dropped_) {
    std::unique_ptr<Box> box(dropped);
    if (box->size() > most_freed_at_once) keyspace_.garbage().add(std::move(box));
  }
  return earliest;
}

void Transaction::tell_observers(const Slot& slot) noexcept {
  const auto& observers = keyspace_.shard(Keyspace::shard_of(slot.key)).observers;
  if (observers.empty() || (slot.expired && !slot.exists())) return;
  const auto [first, last] = observers.equal_range(slot.key.text);
  std::for_each(first, last, [](const auto& observer) { observer.second->key_changed(); });
}

void Transaction::roll_back() noexcept {
  for (const Change& change : std::views::reverse(changes_)) {
    change.box->exchange(change.in, change.out, change.index);
    change.box->bytes -= change.box->bytes_of(change.in) - change.box->bytes_of(change.out);
    if (change.out != nullptr) change.out->set_removed(false);
    Element::Deleter()(change.in);
  }
  for (const auto& [entry, deadline] : cancelled_) {
    keyspace_.shard(std::countr_zero(shards_)).reschedule(*entry, deadline, now());
  }
  for (Box* box : dropped_) box->dropped = false;
  for (Box* box : created_) std::default_delete<Box>()(box);
}

void Transaction::clear(Slot& slot) {
  if (!slot.exists()) return;
  assign(slot, Type::none, {});
  slot.value.deadline = no_deadline;
}

void Transaction::assign(Slot& slot, Type type, std::string_view bytes) {
  mark_dirty(slot);
  if (slot.value.box != nullptr) {
    dropped_.push_back(slot.value.box);
    slot.value.box->dropped = true;
  }
  slot.value = {.type = type, .bytes = bytes, .deadline = slot.value.deadline};
}

void Transaction::assign_box(Slot& slot, Type type) {
  assign(slot, type, {});
  std::unique_ptr<Box> box = Box::make(type, keyspace_.new_box_id());
  box->created = true;
  created_.push_back(box.get());
  box_growth_ += box->bytes;
  slot.value.box = box.release();
}

void Transaction::set_deadline(Slot& slot, int64_t deadline) {
  if (deadline != no_deadline) slot.rewritten = true;
  if (deadline == slot.value.deadline) return;
  if (deadline != no_deadline && deadline <= now()) {
    clear(slot);
    return;
  }
  slot.value.deadline = deadline;
  mark_dirty(slot);
}

void Transaction::rename(Slot& from, Slot& to) {
  clear(to);
  to.value = std::exchange(from.value, {});
  // The old key's entry may be overwritten or freed before the new one is written.
  to.value.bytes = scratch_.copy(to.value.bytes);
  mark_dirty(from);
  mark_dirty(to);
}

bool Transaction::splice(Slot& slot, Type type, size_t begin, size_t end,
                         std::initializer_list<std::string_view> items) {
  const std::string_view old = slot.value.bytes;
  size_t added = 0;
  for (const std::string_view item : items) added += packed::encoded_size(item);
  const size_t size = old.size() - (end - begin) + added;
  if (size > small_limit(type)) return false;
  if (size == 0) {
    clear(slot);
    return true;
  }
  if (size > slot.buffer.size()) {
    constexpr size_t room_to_grow = 64;
    const size_t capacity = size + (size / 2) + room_to_grow;
    slot.buffer = {scratch_.allocate<char>(capacity), capacity};
  }
  char* const start = slot.buffer.data();
  if (old.data() != start) old.copy(start, begin);
  if (end < old.size() && start + begin + added != old.data() + end) {
    std::memmove(start + begin + added, old.data() + end, old.size() - end);
  }
  char* out = start + begin;
  for (const std::string_view item : items) out = packed::write(out, item);
  assign(slot, type, {start, size});
  return true;
}

void Transaction::exchange(Slot& slot, Element* out, Element::Owner in, size_t index) {
  Box& box = *slot.value.box;
  const bool erases = in == nullptr;
  changes_.push_back({&box, out, in.get(), index});
  try {
    box.exchange(out, in.get(), index);
  } catch (...) {
    changes_.pop_back();
    throw;
  }
  const int64_t growth = box.bytes_of(in.release()) - box.bytes_of(out);
  box.bytes += growth;
  box_growth_ += growth;
  // A string's head says whether it has one chunk.
  if (slot.value.type == Type::string && box.size() <= 2) mark_dirty(slot);
  slot.box_changed = true;
  if (out != nullptr) out->set_removed(true);
  if (erases) ++box.erasures;
  if (box.size() == 0) clear(slot);
}

}  // namespace tenure::embedded
