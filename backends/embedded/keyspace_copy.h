#pragma once

#include <absl/container/flat_hash_set.h>

#include "embedded/keyspace.h"
#include "embedded/rocksdb/disk.h"

namespace tenure::embedded {

// The rows of a keyspace without a disk, as they were when this was made. Shards are visited in
// turn, and a writer first saves any key that it names and the visit has not reached.
class KeyspaceCopy {
 public:
  // A keyspace has one at a time.
  explicit KeyspaceCopy(Keyspace& keyspace);
  KeyspaceCopy(const KeyspaceCopy&) = delete;
  KeyspaceCopy& operator=(const KeyspaceCopy&) = delete;
  ~KeyspaceCopy();

  // Call it under the shard's lock, before the key changes. `entry` is null for an absent key.
  void save(const Name& key, const Entry* entry);
  // Call it once. The visitor runs under no lock.
  void visit_rows(const Disk::RowVisitor& visit);

 private:
  // Guarded by its shard's mutex.
  struct Part {
    uint64_t cursor = 0;
    absl::flat_hash_set<std::string> saved;
    std::string rows;  // A record of those not yet visited.
  };

  void add_rows(const Entry& entry, Part& part) const;
  void announce(KeyspaceCopy* copy);

  Keyspace& keyspace_;
  int64_t now_ = 0;
  std::array<Part, Keyspace::shard_count> parts_;
};

}  // namespace tenure::embedded
