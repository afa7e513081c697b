#include "redis/socket.h"

#include <tenure/units.h>

#include <poll.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <limits>
#include <system_error>

#include "redis/dial.h"

namespace tenure::redis {
namespace {

using std::chrono::steady_clock;

[[noreturn]] void throw_errno() { throw ConnectionLost(std::generic_category().message(errno)); }

iovec piece(std::string_view text) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): sendmsg only reads it.
  return {const_cast<char*>(text.data()), text.size()};
}

}  // namespace

PlainSocket::PlainSocket(const Address& address, Millis timeout)
    : descriptor_(dial(address, timeout)), is_tcp_(address.socket_path.empty()), timeout_(timeout) {
  // With the limit in the kernel, receiving needs no poll first.
  const timeval limit{timeout.count() / 1000, timeout.count() % 1000 * 1000};
  setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
}

PlainSocket::~PlainSocket() { close(descriptor_); }

void PlainSocket::send(std::string_view head, std::string_view body) {
  while (!head.empty() || !body.empty()) {
    std::array pieces{piece(head), piece(body)};
    msghdr message{};
    message.msg_iov = pieces.data();
    message.msg_iovlen = pieces.size();
    const ssize_t sent = sendmsg(descriptor_, &message, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent >= 0) {
      const size_t from_head = std::min(head.size(), static_cast<size_t>(sent));
      head.remove_prefix(from_head);
      body.remove_prefix(sent - from_head);
    } else if (errno != EAGAIN && errno != EINTR) {
      throw_errno();
    } else if (!becomes_ready(POLLOUT, steady_clock::now() + timeout_)) {
      time_out();
    }
  }
}

std::string_view PlainSocket::receive(std::span<char> buffer) {
  const Deadline deadline = steady_clock::now() + timeout_;
  while (true) {
    const ssize_t size = recv(descriptor_, buffer.data(), buffer.size(), 0);
    if (size > 0) return {buffer.data(), static_cast<size_t>(size)};
    if (size == 0) throw ConnectionLost("the server closed the connection");
    if (errno != EAGAIN && errno != EINTR) throw_errno();
    // After a signal the kernel's limit would start anew.
    if (!becomes_readable(deadline)) time_out();
  }
}

bool PlainSocket::becomes_readable(Deadline deadline) const {
  return becomes_ready(POLLIN, deadline);
}

bool PlainSocket::silently_closed() const {
  if (!is_tcp_) return false;  // Sending on a closed Unix socket fails at once.
  char byte = 0;
  return recv(descriptor_, &byte, 1, MSG_PEEK | MSG_DONTWAIT) >= 0 || errno != EAGAIN;
}

void PlainSocket::interrupt() const { shutdown(descriptor_, SHUT_RDWR); }

bool PlainSocket::becomes_ready(short event, Deadline deadline) const {
  while (true) {
    const int64_t left = std::chrono::ceil<Millis>(deadline - steady_clock::now()).count();
    pollfd watched{descriptor_, event, 0};
    const int ready =
        poll(&watched, 1,
             static_cast<int>(std::clamp<int64_t>(left, 0, std::numeric_limits<int>::max())));
    if (ready > 0) return true;
    if (ready < 0 && errno != EINTR) throw_errno();
    if (left <= 0) return false;
  }
}

void PlainSocket::time_out() const { throw TimedOut("no answer in " + format_duration(timeout_)); }

}  // namespace tenure::redis
