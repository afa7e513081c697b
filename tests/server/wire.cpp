#include "wire.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "support/loopback.h"
#include "support/process.h"

namespace tenure::test {

Wire::Wire(uint16_t port) : descriptor_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience{.tv_sec = 30, .tv_usec = 0};
  setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(descriptor_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  const sockaddr_in address = loopback_address(port);
  if (connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw std::runtime_error("cannot connect to the server");
  }
}

Wire::~Wire() { close(descriptor_); }

bool Wire::send(std::string_view bytes) const {
  return ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

void Wire::finish_sending() const { shutdown(descriptor_, SHUT_WR); }

bool Wire::fill() {
  std::array<char, 4096> buffer;
  const ssize_t size = recv(descriptor_, buffer.data(), buffer.size(), 0);
  if (size < 0 && errno == EAGAIN) throw std::runtime_error("the server does not answer");
  if (size > 0) unread_.append(buffer.data(), static_cast<size_t>(size));
  return size > 0;
}

std::string Wire::take(size_t size) {
  while (unread_.size() < size + 2 && fill()) {
  }
  std::string text = unread_.substr(0, size);
  unread_.erase(0, size + 2);
  return text;
}

std::string Wire::take_line() {
  while (unread_.find("\r\n") == std::string::npos) {
    if (!fill()) return "";
  }
  return take(unread_.find("\r\n"));
}

std::string Wire::reply() {
  std::string text = take_line();
  if (text.find_first_of("$=*~%") != 0 || text[1] == '-') return text;
  const size_t size = std::stoul(text.substr(1));
  if (text[0] == '$' || text[0] == '=') return text + " " + take(size);
  for (size_t i = text[0] == '%' ? 2 * size : size; i > 0; --i) text += " " + reply();
  return text;
}

std::string Wire::call(const Words& words) {
  send(encode(words));
  return reply();
}

void Served::await_info(const std::string& line) const {
  Wire asker(port);
  ASSERT_TRUE(
      eventually([&] { return asker.call({"INFO"}).find(line + "\r\n") != std::string::npos; }));
}

}  // namespace tenure::test
