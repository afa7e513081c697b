#pragma once

#include <cstdint>
#include <string>

namespace tenure::redis {

struct Address {
  // A Unix socket, or if this is empty, a host and port.
  std::string socket_path;
  std::string host;
  uint16_t port = 6379;
  // What messages call the server, if not "Redis at HOST:PORT".
  std::string label;

  // HOST:PORT or the path, safe to show.
  std::string location() const;
  // The label, or else "Redis at " and the location.
  std::string describe() const;
};

}  // namespace tenure::redis
