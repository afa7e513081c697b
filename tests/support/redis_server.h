#pragma once

#include <tenure/clock.h>

#include <optional>
#include <string>
#include <vector>

#include "support/process.h"
#include "support/temp_dir.h"

// Skips the test, or ends its SetUp, on a machine with no Redis.
#define TENURE_REQUIRE_REDIS() \
  if (!::tenure::test::RedisServer::installed()) GTEST_SKIP() << "no redis-server on PATH"

namespace tenure::test {

struct RedisServerOptions {
  // Listen on a free loopback port as well as on the private Unix socket.
  bool tcp = false;
  // More lines for redis.conf, such as "maxmemory 4mb".
  std::vector<std::string> config = {};
  // The port speaks only TLS. `config` names the certificates.
  bool tls = false;
  bool sentinel = false;
};

// A real redis-server of the test's own, running from construction to destruction.
class RedisServer {
 public:
  // Whether redis-server is on PATH. With CI=true or TENURE_REQUIRE_SERVERS=1 it must be, and this
  // throws instead of returning false.
  static bool installed();

  // One server for the whole program, started on first use, with its own expiry cycle off.
  static RedisServer& shared();

  explicit RedisServer(RedisServerOptions options = {});

  // By TCP if the server has a port, otherwise by its socket.
  std::string url() const;
  std::string socket_path() const { return directory_ / "redis.sock"; }
  uint16_t port() const { return port_; }

  // Runs a command on a new connection and returns the reply's strings and numbers, flattened.
  // Throws if the reply is an error.
  std::vector<std::string> command(const std::vector<std::string>& words) const;
  // One field of INFO, such as "connected_clients".
  std::string info(const std::string& field) const;

  // Makes `step` seem to have passed: it brings every deadline forward, and every score in a sorted
  // set whose key ends in "}:due", since those are deadlines too.
  void advance(Millis step) const;

  // Kills the server. Only what a SAVE wrote is there after start(), which keeps the address.
  void stop() { process_.reset(); }
  void start();
  // Saves the data, kills the server and starts it again.
  void restart();

 private:
  bool try_to_start();

  RedisServerOptions options_;
  TempDir directory_;
  uint16_t port_ = 0;
  std::string log_;
  std::optional<Process> process_;
};

}  // namespace tenure::test
