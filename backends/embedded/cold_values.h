#pragma once

#include <tenure/batch.h>

#include <span>
#include <vector>

#include "embedded/keyspace.h"
#include "embedded/rocksdb/disk.h"

// A cold key has its type and deadline in RAM, and its value only on disk. No command sees a cold
// value: a transaction that needs one gives up before it starts, the value is read with no shard
// locked, and the batch is run again.
namespace tenure::embedded {

struct Slot;

// Thrown by Transaction::lock(). The names point into the batch.
struct ColdKeys : std::exception {
  std::vector<Name> needed;
  std::vector<Name> all;
};

// Throws ColdKeys if the batch needs the value of a cold slot. A null batch needs them all.
[[gnu::cold]] void require_values(const BatchView* batch, std::span<Slot* const> slots);

// Reads values back for one batch, and keeps its keys from going cold while it lives.
class Warming {
 public:
  // It refuses a value of more than `largest` bytes.
  Warming(Keyspace& keyspace, const Disk& disk, size_t largest)
      : keyspace_(keyspace), disk_(disk), largest_(largest) {}
  Warming(const Warming&) = delete;
  Warming& operator=(const Warming&) = delete;
  ~Warming();

  // Throws LimitExceeded, or as Disk::read.
  void load(const ColdKeys& keys);

 private:
  void load(const Name& key);

  Keyspace& keyspace_;
  const Disk& disk_;
  size_t largest_;
  std::vector<std::pair<Shard*, Shard::Pins::iterator>> pins_;
};

}  // namespace tenure::embedded
