#pragma once

#include <absl/functional/function_ref.h>

#include <map>

#include "redis/redis_store.h"
#include "redis/slot_map.h"

namespace tenure::redis {

// `options`, for the one server at `address`.
Options options_for_node(Options options, const Address& address);

// The nodes of a Cluster and the latest map of its slots. Thread-safe.
class Cluster {
 public:
  // One try at a call, with one map.
  class Attempt {
   public:
    const SlotMap& map() const { return *map_; }
    // Connects if need be. The result is valid until the next call.
    RedisStore& node(const Address& address);

   private:
    friend class Cluster;
    explicit Attempt(Cluster& cluster);

    Cluster& cluster_;
    std::shared_ptr<const SlotMap> map_;
    std::shared_ptr<RedisStore> node_;
    Address last_asked_;
  };

  Cluster(Options options, std::unique_ptr<Client> seed);

  const Options& options() const { return options_; }

  // Calls `work` until it does not throw Unavailable, which means that it wrote nothing. The map is
  // read anew after each failure. Throws Unavailable when the options' timeout has passed.
  void retry(absl::FunctionRef<void(Attempt&)> work);
  // One such try. Returns why it failed, if it did.
  std::optional<std::string> try_once(absl::FunctionRef<void(Attempt&)> work);

 private:
  using Nodes = std::map<std::string, std::shared_ptr<RedisStore>>;

  std::shared_ptr<const SlotMap> map() const;
  std::shared_ptr<RedisStore> node(const Address& address);
  std::vector<Address> addresses_in(const SlotMap& map) const;
  void learn_from(const Attempt& attempt, const Error& failure);
  // `tellers` are the nodes to ask, in order.
  void read_map(const std::vector<Address>& tellers);

  Options options_;
  // Varies who is asked for the map, so that a node with an old one is not believed for ever.
  std::atomic<size_t> failures_ = 0;
  // Guarded by forks::mutex.
  std::shared_ptr<const SlotMap> map_;
  Nodes nodes_;  // By Address::describe.
};

}  // namespace tenure::redis
