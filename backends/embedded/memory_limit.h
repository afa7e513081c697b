#pragma once

#include <mutex>

#include "embedded/rocksdb/disk.h"
#include "embedded/transaction.h"

namespace tenure::embedded {

// The rules of max_memory: what may grow, and which values go cold. Thread-safe.
class MemoryLimit {
 public:
  // With a null disk no value can be dropped.
  MemoryLimit(uint64_t bytes, Keyspace& keyspace, const Disk* disk);

  // Whether more is held than should be.
  bool is_passed() const;
  // Whether a batch with arguments of this size may add to the store.
  bool admits(size_t size) const;
  [[noreturn]] void refuse_growth() const;
  // Throws LimitExceeded if the transaction has grown a value too far to keep it in RAM whole.
  void check_values(const Transaction& transaction) const;
  // The most that is read back for one key. It is at least twice what check_values() allows.
  size_t largest_loaded() const;

  // Drops values until a little under the limit. A hand goes round the keys, and spares those that
  // were used since it last came by.
  void drop_values();

 private:
  int64_t room_for_values() const;
  // Returns false if no value can be dropped now.
  bool advance_hand(int64_t goal);

  const int64_t bytes_;
  Keyspace& keyspace_;
  const Disk* disk_;

  std::mutex hand_mutex_;  // Taken before a shard's.
  size_t hand_shard_ = 0;  // Guarded by hand_mutex_, like hand_cursor_.
  uint64_t hand_cursor_ = 0;
};

}  // namespace tenure::embedded
