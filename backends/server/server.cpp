// The public Server: it checks the options and makes the sockets that a Service listens on.

#include <tenure/server.h>

#include <fcntl.h>
#include <unistd.h>

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/local/stream_protocol.hpp>

#include "embedded/open.h"
#include "server/service.h"

namespace tenure {
namespace {

using Tcp = asio::ip::tcp;
using Local = asio::local::stream_protocol;

Tcp::endpoint tcp_endpoint(const ServerOptions& options, uint16_t port) {
  asio::error_code error;
  const auto address =
      asio::ip::make_address(options.bind == "localhost" ? "127.0.0.1" : options.bind, error);
  if (error)
    throw InvalidArgument("cannot bind to \"" + options.bind + "\": it is not an IP address");
  if (!address.is_loopback() && options.password.empty()) {
    throw InvalidArgument("a password is needed to bind to " + options.bind +
                          ", which is not a loopback address");
  }
  return {address, port};
}

// Removes a socket that a killed server left. Anything else at the path stays.
void remove_stale_socket(asio::io_context& io, const std::filesystem::path& path) {
  std::error_code error;
  if (!is_socket(symlink_status(path, error))) return;
  Local::socket probe(io);
  probe.connect(path.string(), error);
  if (error == asio::error::connection_refused) remove(path, error);
}

// Where a Unix socket is bound. It removes the file when it goes.
struct BoundPath {
  BoundPath() = default;
  BoundPath(const BoundPath&) = delete;
  BoundPath& operator=(const BoundPath&) = delete;
  ~BoundPath() {
    if (!path.empty()) unlink(path.c_str());
  }

  std::filesystem::path path;
};

void listen_locally(asio::io_context& io, Local::acceptor& acceptor, const std::string& path,
                    BoundPath& file) {
  remove_stale_socket(io, path);
  acceptor.open();
  acceptor.bind(path);
  file.path = std::filesystem::absolute(path);
  // Nobody can connect before listen().
  permissions(file.path, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  acceptor.listen();
}

}  // namespace

struct Server::State {
  std::shared_ptr<Store> store;
  uint16_t port = 0;
  std::string url;
  std::optional<server::Service> service;
  BoundPath socket_file;  // Goes before the listener, so that it cannot be a successor's.
};

Server::Server(std::shared_ptr<Store> store, const ServerOptions& options)
    : state_(std::make_unique<State>()) {
  auto* servable = dynamic_cast<embedded::Servable*>(store.get());
  if (servable == nullptr) throw InvalidArgument("only a memory: or rocksdb: store can be served");
  if (!options.port && options.socket_path.empty()) {
    throw InvalidArgument("a server needs a port or a socket to listen on");
  }
  std::shared_ptr<embedded::Database> database = servable->database();

  asio::io_context io;
  Tcp::acceptor tcp(io);
  Local::acceptor local(io);
  std::string place = options.socket_path;
  try {
    if (!options.socket_path.empty()) {
      listen_locally(io, local, options.socket_path, state_->socket_file);
      state_->url = "redis+unix:" + state_->socket_file.path.string();
    }
    if (options.port) {
      const Tcp::endpoint endpoint = tcp_endpoint(options, *options.port);
      const std::string address = endpoint.address().to_string();
      const std::string host = endpoint.address().is_v6() ? "[" + address + "]" : address;
      place = host + ":" + std::to_string(*options.port);
      tcp = Tcp::acceptor(io, endpoint);
      state_->port = tcp.local_endpoint().port();
      state_->url = "redis://" + host + ":" + std::to_string(state_->port);
    }
  } catch (const std::system_error& error) {
    throw Unavailable("cannot listen on " + place + ": " + error.code().message());
  }

  std::vector<int> listeners;
  if (tcp.is_open()) listeners.push_back(tcp.release());
  if (local.is_open()) listeners.push_back(local.release());
  for (const int listener : listeners) fcntl(listener, F_SETFD, FD_CLOEXEC);
  state_->service.emplace(std::move(database), listeners,
                          server::ServiceOptions{.password = options.password,
                                                 .read_only = store->settings().read_only,
                                                 .max_clients = options.max_clients,
                                                 .max_request_bytes = options.max_request_bytes});
  state_->store = std::move(store);
}

Server::~Server() = default;

uint16_t Server::port() const { return state_->port; }

std::string Server::url() const { return state_->url; }

}  // namespace tenure
