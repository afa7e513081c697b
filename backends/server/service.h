#pragma once

#include <tenure/reply.h>

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace tenure::embedded {
class Database;
}

namespace tenure::server {

// A command that may take long, so it runs on a second thread. It is given the words after its
// name and replies with the text that it returns, or with what it throws.
using ExtraCommand = std::function<std::string(std::span<const std::string> args)>;

struct ServiceOptions {
  std::string password = {};  // None is asked for if it is empty.
  bool read_only = false;
  size_t max_clients = 10'000;
  size_t max_request_bytes = size_t{1} << 30U;              // As in ServerOptions.
  std::map<std::string, ExtraCommand> extra_commands = {};  // By name, in capitals.
};

// Serves a database over the Redis protocol, on one thread of its own.
class Service {
 public:
  // Takes over `listeners`, the descriptors of listening TCP or Unix sockets.
  Service(std::shared_ptr<embedded::Database> database, const std::vector<int>& listeners,
          ServiceOptions options);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  // Stops cleanly: closes the listeners, finishes what has begun, and sends each client its replies
  // and native::goodbye. A client that reads nothing for two seconds goes without them.
  ~Service();

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace tenure::server
