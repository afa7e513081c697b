#include "redis/open.h"

#include "redis/cluster_store.h"
#include "redis/native_store.h"
#include "redis/redis_store.h"

namespace tenure::redis {
namespace {

std::unique_ptr<Client> connect_to_a_seed(const Options& options) {
  if (options.sentinel) return std::make_unique<Client>(options);
  const std::vector<Address> seeds = options.seeds();
  for (size_t i = 0;; ++i) {
    try {
      return std::make_unique<Client>(options_for_node(options, seeds[i]));
    } catch (const Unavailable&) {
      if (i + 1 == seeds.size()) throw;
    }
  }
}

bool is_cluster_node(Client& client) {
  Replies replies;
  return !client.is_native() &&
         field_of(client.ask({"HELLO", "2"}, replies), "mode").text() == "cluster";
}

}  // namespace

std::shared_ptr<Store> open(const Options& options) {
  std::unique_ptr<Client> client = connect_to_a_seed(options);
  if (is_cluster_node(*client)) return std::make_shared<ClusterStore>(options, std::move(client));
  if (!options.sentinel && !options.other_addresses.empty()) {
    throw InvalidArgument(client->address().describe() +
                          " is not a Cluster node, so the URL must name no other host");
  }
  if (client->is_native()) return std::make_shared<NativeStore>(std::move(client));
  return std::make_shared<RedisStore>(std::move(client));
}

}  // namespace tenure::redis
