#pragma once

#include <deque>
#include <string>

#include "support/redis_server.h"

namespace tenure::test {

// A real Cluster on loopback, whose three primaries share the slots evenly at first.
class RedisCluster {
 public:
  // One for the whole program, started on first use.
  static RedisCluster& shared();

  // Returns when every node serves. Their own expiry cycles are off.
  RedisCluster();

  // Names the first node alone.
  std::string url() const { return nodes_.front().url(); }
  std::deque<RedisServer>& nodes() { return nodes_; }
  // The primary that has the slot of `key`. Every node must be running.
  RedisServer& owner_of(const std::string& key);
  std::string slot_of(const std::string& key) const;
  static std::string id_of(const RedisServer& node) { return node.command({"CLUSTER", "MYID"})[0]; }

  // Returns when every node lists the new one.
  RedisServer& add_replica(const RedisServer& primary);

  void clear() const;
  // See RedisServer::advance.
  void advance(Millis step) const;

 private:
  RedisServer& add_node();
  void wait_until_all_agree() const;

  std::deque<RedisServer> nodes_;
};

}  // namespace tenure::test
