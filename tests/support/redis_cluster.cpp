#include "support/redis_cluster.h"

#include <algorithm>
#include <stdexcept>

#include "support/loopback.h"

namespace tenure::test {
namespace {

constexpr int primaries = 3;
constexpr int slots = 16384;

void wait_for(const std::string& what, const std::function<bool()>& condition) {
  if (!eventually(condition)) throw std::runtime_error("the Cluster never got to where " + what);
}

bool reports(const RedisServer& node, const std::string& subject, const std::string& text) {
  return node.command({"CLUSTER", subject})[0].find(text) != std::string::npos;
}

}  // namespace

RedisCluster& RedisCluster::shared() {
  static RedisCluster cluster;
  return cluster;
}

RedisCluster::RedisCluster() {
  for (int i = 0; i < primaries; ++i) {
    add_node().command({"CLUSTER", "ADDSLOTSRANGE", std::to_string(slots * i / primaries),
                        std::to_string(slots * (i + 1) / primaries - 1)});
  }
  wait_until_all_agree();
}

RedisServer& RedisCluster::add_node() {
  const std::string bus_port = std::to_string(Listener().port());
  RedisServer& added = nodes_.emplace_back(RedisServerOptions{
      .tcp = true,
      .config = {"cluster-enabled yes", "cluster-port " + bus_port, "repl-diskless-sync-delay 0"}});
  added.command({"DEBUG", "SET-ACTIVE-EXPIRE", "0"});
  added.command({"CLUSTER", "SET-CONFIG-EPOCH", std::to_string(nodes_.size())});
  for (const RedisServer& node : nodes_) {
    if (&node == &added) continue;
    node.command({"CLUSTER", "MEET", "127.0.0.1", std::to_string(added.port()), bus_port});
  }
  return added;
}

void RedisCluster::wait_until_all_agree() const {
  for (const RedisServer& node : nodes_) {
    wait_for("every node serves", [&] { return reports(node, "INFO", "cluster_state:ok"); });
    for (const RedisServer& other : nodes_) {
      wait_for("all nodes have met", [&] { return reports(node, "NODES", id_of(other)); });
    }
  }
}

RedisServer& RedisCluster::add_replica(const RedisServer& primary) {
  RedisServer& replica = add_node();
  wait_until_all_agree();
  replica.command({"CLUSTER", "REPLICATE", id_of(primary)});
  wait_for("the replica is in step", [&] { return replica.info("master_link_status") == "up"; });
  // A replica is listed only once something has been sent to it.
  primary.command({"PUBLISH", "replication", "started"});
  const std::string id = id_of(replica);
  for (const RedisServer& node : nodes_) {
    wait_for("the replica is listed",
             [&] { return std::ranges::count(node.command({"CLUSTER", "SLOTS"}), id) > 0; });
  }
  return replica;
}

std::string RedisCluster::slot_of(const std::string& key) const {
  return nodes_.front().command({"CLUSTER", "KEYSLOT", key})[0];
}

RedisServer& RedisCluster::owner_of(const std::string& key) {
  for (RedisServer& node : nodes_) {
    try {
      node.command({"EXISTS", key});
      return node;
    } catch (const std::runtime_error& error) {
      if (!std::string_view(error.what()).starts_with("MOVED")) throw;
    }
  }
  throw std::runtime_error("no node has the slot of " + key);
}

void RedisCluster::clear() const {
  for (const RedisServer& node : nodes_) node.command({"FLUSHALL"});
}

void RedisCluster::advance(Millis step) const {
  for (const RedisServer& node : nodes_) node.advance(step);
}

}  // namespace tenure::test
