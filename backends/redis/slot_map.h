#pragma once

#include <atomic>
#include <deque>
#include <vector>

#include "redis/client.h"

namespace tenure::redis {

// A primary, with its slots and its replicas.
struct Shard {
  Address primary;
  // One of its replicas, picked at random.
  std::optional<Address> replica;
  // As CLUSTER NODES writes them: " 0-5460 7000".
  std::string slots;

  // Whether the replica was seen to hold all that the primary held when the map was read. Until
  // then it may have only part of a slot that has just moved in.
  mutable std::atomic<bool> replica_has_caught_up = false;
  // A replica that failed or lagged is left alone until then.
  mutable std::atomic<Deadline> replica_rests_until{};
};

// Which node served each slot when one node was asked.
class SlotMap {
 public:
  // Throws Unavailable if the node knows of no slots.
  explicit SlotMap(Client& node);

  const std::deque<Shard>& shards() const { return shards_; }
  // Throws Unavailable if no node serves the slot.
  const Shard& shard_of(size_t slot) const;
  // The same for maps that give every slot to the same primary.
  size_t fingerprint() const { return fingerprint_; }

 private:
  std::deque<Shard> shards_;          // In the order of their first slots.
  std::vector<const Shard*> owners_;  // By slot.
  size_t fingerprint_ = 0;
};

// The node that `teller` calls `host` and `port`. With no host, it is on the teller's.
Address node_address(const Address& teller, std::string_view host, uint16_t port);

}  // namespace tenure::redis
