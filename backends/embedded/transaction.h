#pragma once

#include <absl/container/flat_hash_map.h>
#include <tenure/detail/arena.h>

#include <initializer_list>
#include <optional>
#include <span>

#include "embedded/keyspace.h"

namespace tenure::embedded {

// A key as a transaction sees it. Commands change `value`; the entry changes only at commit.
struct Slot {
  explicit Slot(const Name& name) : key(name) {}

  bool exists() const { return value.type != Type::none; }

  Name key;
  Entry* stored = nullptr;
  Value value;
  std::span<char> buffer;  // Where value.bytes is, once it has been edited.
  bool dirty = false;      // The type, bytes, box or deadline is no longer the entry's.
  bool box_changed = false;
  bool rewritten = false;  // Perhaps with what it held, which observers hear of as in Redis.
  bool expired = false;    // The entry was found past its deadline.
};

// One Box::exchange().
struct Change {
  Box* box;
  Element* out;
  Element* in;
  size_t index;
};

// The work of one batch: add() its keys, lock(), change them, commit(). Small values are edited in
// copies, and boxes in place under a log, so until commit() all can be taken back, as the
// destructor does. That is what keeps a write that the journal refused from ever being seen.
class Transaction {
 public:
  // The batch that will run, if given, tells which cold values are needed.
  explicit Transaction(Keyspace& keyspace, const BatchView* batch = nullptr)
      : keyspace_(keyspace), batch_(batch) {}
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  // The same key gives the same slot. Its text must outlive the transaction.
  Slot& add(std::string_view key);
  // Locks the keys' shards in order and fills the slots. An expired key is cleared. Throws
  // ColdKeys.
  void lock();
  // Unless something has changed already, unlocks the shards that have none of these keys and
  // forgets their slots. No lock is taken afterwards, so the transaction is as atomic as before.
  void keep_only(std::span<Slot* const> needed) noexcept;
  // Instead of add() and lock(): locks one shard and clears up to `limit` keys that are due.
  // Returns whether there may be more. `budget` is that of TimerWheel::find_due.
  bool lock_and_expire(size_t shard, size_t limit, size_t& budget);
  // Makes the changes final, and unlocks. Returns the earliest deadline that they set.
  int64_t commit() noexcept;

  // The clock is read at the first call.
  int64_t now() {
    if (!now_) now_ = keyspace_.now();
    return *now_;
  }

  // Memory that lasts as long as the transaction.
  detail::Arena& scratch() { return scratch_; }

  // Removes the key.
  void clear(Slot& slot);
  // Replaces the value with small `bytes`, which must outlive the transaction. Keeps the deadline.
  void assign(Slot& slot, Type type, std::string_view bytes);
  // Replaces the value with an empty box. Keeps the deadline.
  void assign_box(Slot& slot, Type type);
  // A deadline that has come removes the key.
  void set_deadline(Slot& slot, int64_t deadline);
  void rename(Slot& from, Slot& to);

  // Replaces bytes [begin, end) of a packed value with `items`, which must not point into it. If
  // the value would no longer be small, it changes nothing and returns false.
  bool splice(Slot& slot, Type type, size_t begin, size_t end,
              std::initializer_list<std::string_view> items);
  // Box::exchange() on the slot's box. `out` stays readable until the transaction ends.
  void exchange(Slot& slot, Element* out, Element::Owner in, size_t index = 0);

  bool has_changes() const { return dirty_ || !changes_.empty(); }
  std::span<Slot* const> slots() const { return slots_; }
  std::span<const Change> changes() const { return changes_; }
  std::span<Box* const> dropped_boxes() const { return dropped_; }

 private:
  void fill(Slot& slot, Entry* entry);
  void mark_dirty(Slot& slot) { slot.dirty = dirty_ = true; }
  void tell_observers(const Slot& slot) noexcept;
  [[gnu::cold]] void save_for_backup();
  void roll_back() noexcept;
  void unlock(uint64_t shards) noexcept;

  Keyspace& keyspace_;
  const BatchView* batch_;
  int64_t box_growth_ = 0;  // In bytes.
  uint64_t shards_ = 0;     // A bit for each shard that has one of the slots.
  bool locked_ = false;
  bool dirty_ = false;
  std::optional<int64_t> now_;
  absl::InlinedVector<Slot*, 12> slots_;
  // Only for more keys than fit slots_ inline; fewer are searched linearly.
  std::unique_ptr<absl::flat_hash_map<std::string_view, Slot*>> slots_by_key_;
  absl::InlinedVector<Change, 4> changes_;
  absl::InlinedVector<Box*, 2> created_;               // Freed by a rollback.
  absl::InlinedVector<Box*, 2> dropped_;               // Freed by commit().
  std::vector<std::pair<Entry*, int64_t>> cancelled_;  // The deadlines lock_and_expire() took.
  detail::InlineArena<4096> scratch_;
};

}  // namespace tenure::embedded
