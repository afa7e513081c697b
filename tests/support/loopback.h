#pragma once

#include <netinet/in.h>

#include <cstdint>

namespace tenure::test {

sockaddr_in loopback_address(uint16_t port);

// A socket that listens on a free loopback port.
class Listener {
 public:
  Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  int descriptor() const { return descriptor_; }
  uint16_t port() const { return port_; }

 private:
  int descriptor_;
  uint16_t port_ = 0;
};

}  // namespace tenure::test
