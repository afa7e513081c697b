#pragma once

#include "redis/cluster.h"

namespace tenure::redis {

// A store on a Redis Cluster. A batch goes to the primary of its keys' slot.
//
// While a slot moves, its keys are on two nodes. A lone command follows ASK, which Redis makes
// safe. A script could run on the old node, remove a key, touch it again and be cut short, so each
// declares a probe (see probe_for) among its keys, and waits until the move is over.
class ClusterStore final : public Store {
 public:
  ClusterStore(const Options& options, std::unique_ptr<Client> seed)
      : Store(options.settings), cluster_(options, std::move(seed)) {}

  void execute(const BatchView& batch, Replies& replies) override;
  void wait(std::string_view key, Millis timeout, const std::stop_token& stop) override;
  ScanPage scan(std::string_view cursor, std::string_view pattern, size_t count) override;
  TimePoint now() override;
  ExpiryStep expire_step(size_t limit) override;
  StoreStats stats() override;
  void require_no_eviction() override;

 private:
  Cluster cluster_;
  // Indexes into the map's shards: whose clock is read, and where expiry goes on.
  std::atomic<size_t> clock_shard_ = 0;
  std::atomic<size_t> expiry_shard_ = 0;
};

}  // namespace tenure::redis
