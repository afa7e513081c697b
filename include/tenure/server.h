#pragma once

#include <tenure/export.h>
#include <tenure/store.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace tenure {

struct ServerOptions {
  // The TCP port. Zero picks a free one, and nullopt means no TCP.
  std::optional<uint16_t> port = 0;
  // An IP address, or "localhost". Any but a loopback address needs a password.
  std::string bind = "127.0.0.1";
  // If not empty, a Unix socket to listen on, which only this user may connect to.
  std::string socket_path = {};
  std::string password = {};
  size_t max_clients = 10'000;
  // For one client, each of: a request, a transaction, and the requests that wait while it does not
  // read its replies.
  size_t max_request_bytes = size_t{1} << 30U;
};

// Serves a `memory:` or `rocksdb:` store over the Redis protocol, on a thread of its own. The
// program can go on using the store.
//
//   auto clock = std::make_shared<ManualClock>();
//   Server server(Store::open("memory:", {.clock = clock}));
//   run_client_against(server.port());
class TENURE_API Server {
 public:
  // Clients can connect once this returns. Throws InvalidArgument for bad options or a store whose
  // data is in another process, and Unavailable if it cannot listen.
  explicit Server(std::shared_ptr<Store> store, const ServerOptions& options = {});
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  // Sends the replies that are due, and closes every connection.
  ~Server();

  // Zero without TCP.
  uint16_t port() const;
  // For Store::open: the TCP address if there is one, else the socket. It holds no password.
  std::string url() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tenure
