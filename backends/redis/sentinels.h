#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "redis/connection.h"

namespace tenure::redis {

// Finds the server that Sentinels name for a service: its primary, or with use_replicas a
// healthy replica if there is one. Thread-safe, and it holds no connection or thread of its own.
class Sentinels {
 public:
  // A server is used for at most this long after a Sentinel last named it.
  static constexpr Millis trust_period{1000};

  explicit Sentinels(Options options);

  // Connects to a server that is named now and agrees about its role, waiting out a failover.
  // Throws ConnectionLost, or InvalidArgument for a wrong service name or password.
  std::unique_ptr<Connection> connect();

  // Whether the server at `address` may still be used. Asks again when that is due.
  bool may_use(const Address& address);

 private:
  // In the order of preference. The last is the primary.
  using Servers = std::vector<Address>;

  bool is_still_named(const Address& address);
  Servers with_the_current_first(Servers servers) const;
  void make_current(const Address& address);
  Servers ask_any();
  Servers ask(const Options& sentinel) const;
  std::unique_ptr<Connection> connect_to_any(const Servers& servers) const;

  Options options_;
  std::vector<Options> sentinels_;
  std::atomic<size_t> first_to_ask_ = 0;  // The one that answered last.
  std::atomic<bool> has_connected_ = false;

  // Guarded by forks::mutex.
  Address current_;       // Where the last connection went.
  Servers named_;         // The newest answer.
  Deadline named_until_;  // When that may no longer be trusted.
  Deadline next_question_;
};

}  // namespace tenure::redis
