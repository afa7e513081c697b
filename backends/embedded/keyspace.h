#pragma once

#include <tenure/store.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <set>

#include "embedded/box.h"
#include "embedded/brief_mutex.h"

namespace tenure::embedded {

// Told of each change to a key, on the writer's thread and under the shard's lock. The removal of a
// key that has expired is no change.
class KeyObserver {
 public:
  virtual void key_changed() noexcept = 0;

 protected:
  ~KeyObserver() = default;
};

class KeyspaceCopy;

// The sum of the shards' Usage.
struct alignas(64) RunningUsage {
  std::atomic<int64_t> keys = 0;
  std::atomic<int64_t> values = 0;
};

// A part of the keyspace. The mutex guards all of it, with its entries and their boxes.
struct alignas(64) Shard {
  using Pins = std::multiset<std::string_view>;

  // Makes the key hold `value`, or nothing if that has no type. `stored` is the key's entry, if it
  // has one, and `now` matters only if the deadline is new. Boxes are the caller's to free.
  void put(const Name& key, Entry* stored, const Value& value, int64_t now);
  // Changes an entry's deadline, and nothing else.
  void reschedule(Entry& entry, int64_t deadline, int64_t now);
  // No key is due before this time. It takes the lock.
  int64_t earliest_deadline();
  // put() counts entries, and the caller counts boxes, in any shard.
  void count(Usage change);

  BriefMutex mutex;
  NameTable<Entry> entries;
  TimerWheel wheel;
  uint64_t expired = 0;
  // Who waits for a list to appear at a key.
  std::multimap<std::string_view, std::condition_variable_any*> waiters;
  std::multimap<std::string_view, KeyObserver*> observers;
  Usage usage;
  RunningUsage* running_usage = nullptr;
  Pins pins;           // Keys that must not go cold.
  std::mutex loading;  // Held to read a value back, so that it is read once. Taken before `mutex`.
};

// Large values that no key holds any more, freed a slice at a time. Thread-safe.
class Garbage {
 public:
  void add(std::unique_ptr<Box> box);
  bool empty() const { return count_.load(std::memory_order_relaxed) == 0; }
  int64_t bytes() const { return bytes_.load(std::memory_order_relaxed); }
  void free_some(size_t elements);
  bool is_locked() { return !std::unique_lock(mutex_, std::try_to_lock); }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Box>> boxes_;  // Guarded by mutex_.
  std::atomic<size_t> count_ = 0;            // With those that a thread is freeing.
  std::atomic<int64_t> bytes_ = 0;           // A box counts whole until it is gone.
};

// All the keys in RAM. Its methods are thread-safe and take the locks that they need.
class Keyspace {
 public:
  // A batch names the shards that it locks in one 64-bit word.
  static constexpr size_t shard_count = 64;

  // A null clock is the system's.
  explicit Keyspace(std::shared_ptr<Clock> clock) : clock_(std::move(clock)) {}
  Keyspace(const Keyspace&) = delete;
  Keyspace& operator=(const Keyspace&) = delete;
  ~Keyspace();

  static size_t shard_of(const Name& key) { return (key.hash >> 32U) % shard_count; }
  Shard& shard(size_t index) { return shards_[index]; }
  Garbage& garbage() { return garbage_; }

  int64_t now() const;

  // Call in a forked child before anything else. If one of the parent's threads held a lock, the
  // child's copy is torn, and must be neither used nor destroyed.
  void adopt_after_fork();
  void mark_as_torn() { torn_ = true; }
  bool is_torn() const { return torn_; }

  // Call before the first new_box_id() whose rows go to disk.
  void set_opening(uint64_t opening) { opening_ = opening; }
  BoxId new_box_id() { return {opening_, next_serial_++}; }

  // Call it while the keyspace is empty. Without it writers share no counter.
  void keep_running_usage();
  // With the garbage.
  Usage running_usage() const {
    return {running_usage_.keys.load(std::memory_order_relaxed),
            running_usage_.values.load(std::memory_order_relaxed) + garbage_.bytes()};
  }

  // The backup that is being taken, if any. Reading needs a shard's lock, and setting needs all.
  KeyspaceCopy* copy() const { return copy_; }
  void set_copy(KeyspaceCopy* copy) { copy_ = copy; }

  // Adds the live keys that match among about `count` more. Cursors start and end at 0, and one
  // from another process starts again.
  uint64_t scan(uint64_t cursor, std::string_view pattern, size_t count,
                std::vector<std::string>& keys);
  void wait_for_list(std::string_view key, Millis timeout, const std::stop_token& stop);
  // Its cost does not grow with the keys or the backlog.
  StoreStats stats();
  // Exact, so it visits each key that may be due.
  size_t count_live_keys();
  // No key is due before this time.
  int64_t earliest_deadline();

 private:
  std::array<Shard, shard_count> shards_;
  RunningUsage running_usage_;
  std::shared_ptr<Clock> clock_;
  bool torn_ = false;
  KeyspaceCopy* copy_ = nullptr;
  uint64_t opening_ = 0;
  Garbage garbage_;
  std::atomic<uint64_t> next_serial_ = 0;
};

}  // namespace tenure::embedded
