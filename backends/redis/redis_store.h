#pragma once

#include <atomic>

#include "redis/batch_script.h"
#include "redis/remote_store.h"
#include "redis/wide_reads.h"

namespace tenure::redis {

// A store on one Redis server, which may be a node of a Cluster. A batch goes the cheapest way that
// keeps it atomic: as a lone command, through WideReads, or through the script.
class RedisStore final : public RemoteStore {
 public:
  explicit RedisStore(std::unique_ptr<Client> connected)
      : RemoteStore(std::move(connected)), script_(client()) {}

  void execute(const BatchView& batch, Replies& replies) override { execute(batch, {}, replies); }
  void execute(const BatchView& batch, const Routing& routing, Replies& replies);
  ExpiryStep expire_step(size_t limit) override;
  StoreStats stats() override;
  void require_no_eviction() override;

  // How much a primary has sent to its replicas, or a replica has applied. Nothing for a replica
  // that is cut off.
  std::optional<uint64_t> replication_offset();

 private:
  void wait_until(std::string_view key, Deadline deadline, const std::stop_token& stop) override;
  void poll_list(std::string_view key, Deadline deadline, const std::stop_token& stop);

  BatchScript script_;
  WideReads wide_reads_;
  std::atomic<uint64_t> expiry_cursor_ = 0;
};

}  // namespace tenure::redis
