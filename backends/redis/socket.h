#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>

#include "redis/open.h"
#include "redis/tls.h"

namespace tenure::redis {

using Deadline = std::chrono::steady_clock::time_point;

// The connection failed and cannot be used again. Client turns this into one of Tenure's errors.
class ConnectionLost : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class TimedOut : public ConnectionLost {
 public:
  using ConnectionLost::ConnectionLost;
};

// The server stopped cleanly, and did not run the request.
class Goodbye : public ConnectionLost {
 public:
  Goodbye() : ConnectionLost("the server is stopping") {}
};

// A connected stream. An exchange costs one system call to send and one to receive. No method
// raises SIGPIPE or gives up because of a signal, and each throws ConnectionLost.
class PlainSocket {
 public:
  PlainSocket(const Address& address, Millis timeout);
  PlainSocket(const PlainSocket&) = delete;
  PlainSocket& operator=(const PlainSocket&) = delete;
  // Leaves the stream open for any other process that has it.
  ~PlainSocket();

  // If this throws, the last byte was not sent.
  void send(std::string_view head, std::string_view body);
  // Returns at least one byte, in `buffer`.
  std::string_view receive(std::span<char> buffer);

  // Whether receive() would return or throw at once, now or before `deadline`.
  bool becomes_readable(Deadline deadline) const;
  // Whether the peer has left an idle stream in a way that send() would not notice.
  bool silently_closed() const;
  // Ends the stream. Another thread may call this to wake becomes_readable().
  void interrupt() const;

 private:
  bool becomes_ready(short event, Deadline deadline) const;
  [[noreturn]] void time_out() const;

  int descriptor_;
  bool is_tcp_;
  Millis timeout_;
};

// A PlainSocket, with TLS on it if `tls` is not null.
class Socket {
 public:
  Socket(const Address& address, Millis timeout, const TlsContext* tls) : plain_(address, timeout) {
    if (tls != nullptr) tls_.emplace(*tls, address, plain_);
  }

  void send(std::string_view head, std::string_view body) {
    tls_ ? tls_->send(head, body) : plain_.send(head, body);
  }
  std::string_view receive(std::span<char> buffer) {
    return tls_ ? tls_->receive(buffer) : plain_.receive(buffer);
  }

  bool becomes_readable(Deadline deadline) const {
    return has_unread() || plain_.becomes_readable(deadline);
  }
  bool silently_closed() const { return has_unread() || plain_.silently_closed(); }
  void interrupt() const { plain_.interrupt(); }

 private:
  bool has_unread() const { return tls_ && tls_->has_unread(); }

  PlainSocket plain_;
  std::optional<TlsSession> tls_;
};

}  // namespace tenure::redis
