#include "redis/dial.h"

#include <fcntl.h>

#include <utility>  // Asio 1.22 needs it and does not include it.

#include <asio/generic/stream_protocol.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/local/stream_protocol.hpp>
#include <vector>

#include "redis/socket.h"

namespace tenure::redis {
namespace {

using Protocol = asio::generic::stream_protocol;

std::vector<Protocol::endpoint> resolve(asio::io_context& context, const Address& address) {
  if (!address.socket_path.empty())
    return {asio::local::stream_protocol::endpoint(address.socket_path)};
  std::vector<Protocol::endpoint> endpoints;
  asio::ip::tcp::resolver resolver(context);
  for (const auto& entry : resolver.resolve(address.host, std::to_string(address.port),
                                            asio::ip::tcp::resolver::numeric_service)) {
    endpoints.emplace_back(entry.endpoint());
  }
  return endpoints;
}

asio::error_code connect(asio::io_context& context, Protocol::socket& socket,
                         const Protocol::endpoint& endpoint, Millis timeout) {
  asio::error_code result;
  socket.open(endpoint.protocol(), result);
  if (result) return result;
  fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
  socket.async_connect(endpoint, [&](const asio::error_code& error) { result = error; });
  context.restart();
  context.run_for(timeout);
  if (context.stopped()) return result;
  socket.cancel();
  context.run();
  return asio::error::timed_out;
}

}  // namespace

int dial(const Address& address, Millis timeout) try {
  // The context ends with this call, so there is no reactor for a forked child to share.
  asio::io_context context(1);
  const std::vector<Protocol::endpoint> endpoints = resolve(context, address);
  asio::error_code error = asio::error::host_not_found;
  for (const Protocol::endpoint& endpoint : endpoints) {
    Protocol::socket socket(context);
    error =
        connect(context, socket, endpoint, std::max(timeout / std::ssize(endpoints), Millis(1)));
    if (error) continue;
    if (address.socket_path.empty()) {
      socket.set_option(asio::ip::tcp::no_delay(true));
      socket.set_option(asio::socket_base::keep_alive(true));
    }
    socket.native_non_blocking(false);
    return socket.release();
  }
  throw ConnectionLost(error.message());
} catch (const asio::system_error& error) {
  throw ConnectionLost(error.code().message());
}

}  // namespace tenure::redis
