#pragma once

#include <tenure/store.h>

#include <memory>
#include <string>

namespace tenure::redis {

struct Address {
  // A Unix socket, or if this is empty, a host and port.
  std::string socket_path;
  std::string host;
  uint16_t port = 6379;
  // What messages call the server, if not "Redis at HOST:PORT".
  std::string label;

  std::string describe() const;
};

struct Options {
  StoreSettings settings;
  Address address;
  std::string user;
  std::string password;
  size_t database = 0;
  // The longest wait for a connection, and the longest silence from the server during a call.
  Millis timeout{5000};
  // Each concurrent call has a connection of its own. This many stay open for later calls.
  size_t idle_connections = 64;
  // Asks Tenure's own server to sync each write before it answers.
  bool must_sync = false;
};

// Nothing listens at the address, or the server left. Unlike a timeout, it is known at once.
class ServerAbsent : public Unavailable {
 public:
  using Unavailable::Unavailable;
};

// Connects at once, so that a wrong address or password is reported here.
std::shared_ptr<Store> open(const Options& options);

}  // namespace tenure::redis
