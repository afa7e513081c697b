#include "redis/proxy.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <utility>
#include <vector>

namespace tenure::test {
namespace {

// How often a thread looks for a stop request, in milliseconds.
constexpr int stop_check_interval = 10;

// Empty when the peer has hung up.
std::string receive_from(int socket) {
  std::string bytes(65536, '\0');
  bytes.resize(std::max<ssize_t>(recv(socket, bytes.data(), bytes.size(), 0), 0));
  return bytes;
}

void send_to(int socket, std::string_view bytes) {
  send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

// Returns whether the connection stays open.
bool pass_reply(int client, const std::string& reply, Proxy::Fault fault, std::string& held) {
  using enum Proxy::Fault;
  if (reply.empty() || fault == drop_reply) return false;
  if (fault == hold_reply) {
    held = reply;
  } else if (fault == trickle_reply) {
    for (const char& byte : reply) {
      send_to(client, {&byte, 1});
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  } else if (fault == garble_reply) {
    send_to(client, "HTTP/1.1 400 Bad Request\r\n\r\n");
  } else {
    send_to(client, fault == double_reply ? reply + reply : reply);
  }
  return true;
}

}  // namespace

Proxy::Proxy(uint16_t server_port)
    : server_port_(server_port),
      acceptor_([this](const std::stop_token& stop) { accept_clients(stop); }) {}

void Proxy::accept_clients(const std::stop_token& stop) {
  std::vector<std::jthread> relays;
  while (!stop.stop_requested()) {
    pollfd waiting{listener_.descriptor(), POLLIN, 0};
    if (poll(&waiting, 1, stop_check_interval) <= 0) continue;
    const int client = accept4(listener_.descriptor(), nullptr, nullptr, SOCK_CLOEXEC);
    relays.emplace_back([this, client, stop] {
      const int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
      const sockaddr_in address = loopback_address(server_port_);
      if (connect(server, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) {
        relay(client, server, stop);
      }
      close(server);
      close(client);
    });
  }
}

void Proxy::relay(int client, int server, const std::stop_token& stop) {
  Fault fault = Fault::none;
  std::string held;
  while (!stop.stop_requested()) {
    std::array<pollfd, 2> ends{{{client, POLLIN, 0}, {server, POLLIN, 0}}};
    if (poll(ends.data(), ends.size(), stop_check_interval) <= 0) continue;
    if (ends[0].revents == 0) {
      if (!pass_reply(client, receive_from(server), fault, held)) return;
      continue;
    }
    const std::string request = receive_from(client);
    send_to(client, std::exchange(held, ""));
    if (request.empty()) return;
    ++requests_;
    fault = fault_.exchange(Fault::none);
    send_to(server, request);
    if (fault == Fault::cut_request) return;
  }
}

}  // namespace tenure::test
