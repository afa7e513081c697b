#include "redis/cluster_store.h"

#include <algorithm>
#include <charconv>
#include <thread>

#include "redis/cluster_scan.h"
#include "redis/server_error.h"
#include "redis/slots.h"

namespace tenure::redis {
namespace {

using Attempt = Cluster::Attempt;
using Keys = std::span<const std::string_view>;
using std::chrono::steady_clock;

// How long reads go to the primary after its replica has failed or lagged.
constexpr Millis replica_rest{1000};
// How long a wait lasts when its key cannot be reached.
constexpr Millis unserved_wait{25};

Address importer_of(const Address& teller, std::string_view endpoint) {
  const size_t colon = endpoint.rfind(':');
  const std::string_view digits = endpoint.substr(colon + 1);
  uint16_t port = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), port);
  return node_address(teller, endpoint.substr(0, colon), port);
}

void run_on_primary(Attempt& attempt, const Shard& shard, const BatchView& batch, Keys keys,
                    Replies& replies) {
  try {
    attempt.node(shard.primary).execute(batch, {keys}, replies);
  } catch (const Redirected& redirect) {
    if (redirect.importer().empty()) throw;
    const Words asking{"ASKING"};
    attempt.node(importer_of(shard.primary, redirect.importer()))
        .execute(batch, {keys, &asking}, replies);
  }
}

bool has_caught_up(Attempt& attempt, const Shard& shard, const Address& replica) {
  if (!shard.replica_has_caught_up) {
    const std::optional<uint64_t> sent = attempt.node(shard.primary).replication_offset();
    if (sent && attempt.node(replica).replication_offset() >= sent) {
      shard.replica_has_caught_up = true;
    }
  }
  return shard.replica_has_caught_up;
}

// Returns false if the primary must be read instead. The last of `keys` is the probe.
bool read_on_replica(Attempt& attempt, const Shard& shard, const BatchView& batch, Keys keys,
                     Replies& replies) {
  if (!shard.replica || steady_clock::now() < shard.replica_rests_until.load()) return false;
  try {
    if (has_caught_up(attempt, shard, *shard.replica)) {
      const Words read_only{"READONLY"};
      attempt.node(*shard.replica).execute(batch, {keys, &read_only}, replies);
      // A replica does not know that its slot is moving, and calls a moved key absent.
      Replies probed;
      attempt.node(shard.primary).client().ask({"EXISTS", keys.back()}, probed);
      return true;
    }
  } catch (const Unavailable&) {
    shard.replica_has_caught_up = false;
  }
  shard.replica_rests_until = steady_clock::now() + replica_rest;
  return false;
}

}  // namespace

void ClusterStore::execute(const BatchView& batch, Replies& replies) {
  std::vector<std::string_view> keys = keys_in_one_slot(batch);
  const std::string_view first = keys.empty() ? "tenure:" : keys[0];
  const size_t slot = slot_of(first);
  const std::string probe = probe_for(first);
  keys.push_back(probe);
  cluster_.retry([&](Attempt& attempt) {
    const Shard& shard = attempt.map().shard_of(slot);
    if (cluster_.options().use_replicas && read_on_replica(attempt, shard, batch, keys, replies))
      return;
    run_on_primary(attempt, shard, batch, keys, replies);
  });
}

void ClusterStore::wait(std::string_view key, Millis timeout, const std::stop_token& stop) {
  const std::optional<std::string> failure = cluster_.try_once([&](Attempt& attempt) {
    attempt.node(attempt.map().shard_of(slot_of(key)).primary).wait(key, timeout, stop);
  });
  // A wait may return early, and the caller's next request finds out whether the trouble lasts.
  if (failure) std::this_thread::sleep_for(std::min(timeout, unserved_wait));
}

ScanPage ClusterStore::scan(std::string_view cursor, std::string_view pattern, size_t count) {
  ScanPage page;
  cluster_.retry([&](Attempt& attempt) { page = scan_cluster(attempt, cursor, pattern, count); });
  return page;
}

TimePoint ClusterStore::now() {
  TimePoint time;
  bool is_retry = false;
  cluster_.retry([&](Attempt& attempt) {
    if (std::exchange(is_retry, true)) ++clock_shard_;
    const std::deque<Shard>& shards = attempt.map().shards();
    time = attempt.node(shards[clock_shard_ % shards.size()].primary).now();
  });
  return time;
}

ExpiryStep ClusterStore::expire_step(size_t limit) {
  if (settings().read_only || limit == 0) return {};
  ExpiryStep step;
  cluster_.retry([&](Attempt& attempt) {
    const std::deque<Shard>& shards = attempt.map().shards();
    const size_t index = expiry_shard_ % shards.size();
    step = attempt.node(shards[index].primary).expire_step(limit);
    if (step.more_due) return;
    expiry_shard_ = index + 1;
    step.more_due = index + 1 < shards.size();
  });
  return step;
}

StoreStats ClusterStore::stats() {
  StoreStats total;
  cluster_.retry([&](Attempt& attempt) {
    total = {.memory = 0, .max_memory = 0, .disk = 0};
    for (const Shard& shard : attempt.map().shards()) {
      const StoreStats part = attempt.node(shard.primary).stats();
      total.keys += part.keys;
      total.expired += part.expired;
      // A sum is known only if every part is.
      for (const auto size : {&StoreStats::memory, &StoreStats::max_memory, &StoreStats::disk}) {
        total.*size = total.*size && part.*size ? std::optional(*(total.*size) + *(part.*size))
                                                : std::nullopt;
      }
    }
  });
  return total;
}

void ClusterStore::require_no_eviction() {
  cluster_.retry([](Attempt& attempt) {
    for (const Shard& shard : attempt.map().shards()) {
      attempt.node(shard.primary).require_no_eviction();
    }
  });
}

}  // namespace tenure::redis
