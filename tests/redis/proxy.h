#pragma once

#include <atomic>
#include <string>
#include <thread>

#include "support/loopback.h"

namespace tenure::test {

// Stands between a client and a test's own server, both on loopback, and can spoil one exchange.
class Proxy {
 public:
  enum class Fault : uint8_t {
    none,
    drop_reply,     // Hangs up instead of passing the reply on.
    hold_reply,     // Passes the reply on only when the client next sends or hangs up.
    trickle_reply,  // Passes the reply on a byte at a time.
    garble_reply,   // Sends something that is not the protocol.
    double_reply,   // Sends the reply twice.
    cut_request,    // Hangs up after passing on the first part of a request.
  };

  explicit Proxy(uint16_t server_port);

  std::string url() const { return "redis://127.0.0.1:" + std::to_string(listener_.port()); }
  void spoil_next(Fault fault) { fault_ = fault; }
  // Requests that came whole in one piece, as small ones do, count once each.
  int requests() const { return requests_; }

 private:
  void accept_clients(const std::stop_token& stop);
  void relay(int client, int server, const std::stop_token& stop);

  uint16_t server_port_;
  Listener listener_;
  std::atomic<Fault> fault_ = Fault::none;
  std::atomic<int> requests_ = 0;
  std::jthread acceptor_;
};

}  // namespace tenure::test
