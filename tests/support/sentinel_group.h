#pragma once

#include <deque>

#include "support/redis_server.h"

namespace tenure::test {

// A primary, its replica and three Sentinels that watch them as the service "main". They know each
// other when the constructor returns, and start no failover until they are told to.
class SentinelGroup {
 public:
  // One group for the whole program, started on first use, with the primary's expiry cycle off.
  static SentinelGroup& shared();

  SentinelGroup();

  std::string url() const;
  // Has the first Sentinel promote the replica, and waits until it names it.
  void fail_over() const;

  RedisServer primary;
  RedisServer replica;
  std::deque<RedisServer> sentinels;
};

}  // namespace tenure::test
