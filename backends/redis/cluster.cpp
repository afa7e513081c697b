#include "redis/cluster.h"

#include <algorithm>
#include <thread>

#include "redis/server_error.h"
#include "store/forks.h"

namespace tenure::redis {
namespace {

using std::chrono::steady_clock;

// The rest between tries doubles up to this.
constexpr Millis longest_pause{50};

}  // namespace

Options options_for_node(Options options, const Address& address) {
  options.address = address;
  options.other_addresses.clear();
  return options;
}

Cluster::Attempt::Attempt(Cluster& cluster) : cluster_(cluster), map_(cluster.map()) {}

RedisStore& Cluster::Attempt::node(const Address& address) {
  last_asked_ = address;
  node_ = cluster_.node(address);
  return *node_;
}

Cluster::Cluster(Options options, std::unique_ptr<Client> seed)
    : options_(std::move(options)), map_(std::make_shared<SlotMap>(*seed)) {
  const std::string name = seed->address().describe();
  nodes_.emplace(name, std::make_shared<RedisStore>(std::move(seed)));
}

void Cluster::retry(absl::FunctionRef<void(Attempt&)> work) {
  const Deadline deadline = steady_clock::now() + options_.timeout;
  for (Millis pause{0};; pause = std::min(2 * pause + Millis(1), longest_pause)) {
    const std::optional<std::string> failure = try_once(work);
    if (!failure) return;
    if (pause > Millis(0) && steady_clock::now() >= deadline) {
      throw Unavailable("the Cluster did not serve the call in time: " + *failure);
    }
    std::this_thread::sleep_for(pause);
  }
}

std::optional<std::string> Cluster::try_once(absl::FunctionRef<void(Attempt&)> work) {
  Attempt attempt(*this);
  try {
    work(attempt);
    return std::nullopt;
  } catch (const Unavailable& failure) {
    learn_from(attempt, failure);
    return failure.what();
  } catch (const OutcomeUnknown& failure) {
    learn_from(attempt, failure);
    throw;
  }
}

void Cluster::learn_from(const Attempt& attempt, const Error& failure) {
  if (map() != attempt.map_) return;
  std::vector<Address> tellers = addresses_in(attempt.map());
  std::ranges::rotate(tellers,
                      tellers.begin() + static_cast<ptrdiff_t>(failures_++ % tellers.size()));
  // A node that redirects knows best, and one that failed may keep us waiting again.
  const bool redirected = dynamic_cast<const Redirected*>(&failure) != nullptr;
  std::ranges::partition(tellers, [&](const Address& teller) {
    return (teller.describe() == attempt.last_asked_.describe()) == redirected;
  });
  read_map(tellers);
}

std::shared_ptr<const SlotMap> Cluster::map() const {
  const std::lock_guard lock(forks::mutex);
  return map_;
}

std::shared_ptr<RedisStore> Cluster::node(const Address& address) {
  const std::string name = address.describe();
  {
    const std::lock_guard lock(forks::mutex);
    if (const auto known = nodes_.find(name); known != nodes_.end()) return known->second;
  }
  const auto connected =
      std::make_shared<RedisStore>(std::make_unique<Client>(options_for_node(options_, address)));
  const std::lock_guard lock(forks::mutex);
  return nodes_.try_emplace(name, connected).first->second;
}

std::vector<Address> Cluster::addresses_in(const SlotMap& map) const {
  std::vector<Address> addresses = options_.seeds();
  for (const Shard& shard : map.shards()) {
    addresses.push_back(shard.primary);
    if (shard.replica) addresses.push_back(*shard.replica);
  }
  return addresses;
}

// Takes the map of the first that answers, and hangs up on the nodes that are not in it.
void Cluster::read_map(const std::vector<Address>& tellers) {
  const Deadline deadline = steady_clock::now() + options_.timeout;
  for (const Address& teller : tellers) {
    try {
      auto map = std::make_shared<const SlotMap>(node(teller)->client());
      const std::vector<Address> members = addresses_in(*map);
      Nodes nodes;  // Outlives the lock, under which no store may be freed.
      const std::lock_guard lock(forks::mutex);
      for (const Address& member : members) nodes.insert(nodes_.extract(member.describe()));
      nodes_.swap(nodes);
      map_.swap(map);
      return;
    } catch (const Error&) {
      // Not even a refusal may take the place of the call's own failure, such as OutcomeUnknown.
      if (steady_clock::now() >= deadline) return;
    }
  }
}

}  // namespace tenure::redis
