#include "server/service.h"

#include <netinet/tcp.h>

#include <asio/executor_work_guard.hpp>
#include <asio/post.hpp>
#include <asio/thread_pool.hpp>
#include <set>
#include <thread>

#include "server/connection.h"
#include "store/native_protocol.h"

namespace tenure::server {
namespace {

using Protocol = asio::generic::stream_protocol;

// How long to leave a listener alone when the process is out of descriptors.
constexpr Millis accept_pause{50};

// Asio needs it only to open a socket, and ours are open already.
Protocol any_protocol() { return {AF_UNSPEC, 0}; }

}  // namespace

// Accepts clients and runs their connections. Once it is made, only its own thread touches it.
class Service::Loop final : Host {
 public:
  Loop(std::shared_ptr<embedded::Database> database, const std::vector<int>& listeners,
       ServiceOptions options)
      : state_(std::move(database), std::move(options),
               [this] { asio::post(io_, [this] { state_.waitlist.serve(); }); }) {
    for (const int descriptor : listeners) {
      Listener& listener = listeners_.emplace_back(
          Listener{{io_.get_executor(), any_protocol(), descriptor}, asio::steady_timer(io_)});
      listener.socket.non_blocking(true);
      await_clients(listener);
    }
    thread_ = std::thread([this] { io_.run(); });
  }
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  ~Loop() {
    asio::post(io_, [this] { stop(); });
    thread_.join();
  }

 private:
  struct Listener {
    Connection::Socket socket;
    asio::steady_timer pause;
  };

  void await_clients(Listener& listener) {
    listener.socket.async_wait(Connection::Socket::wait_read, [this, &listener](asio::error_code) {
      if (listener.socket.is_open()) accept(listener);
    });
  }

  // Asio's own accept would let child processes inherit the sockets.
  void accept(Listener& listener) {
    const int descriptor = accept4(listener.socket.native_handle(), nullptr, nullptr, SOCK_CLOEXEC);
    if (descriptor < 0 && errno != EAGAIN && errno != ECONNABORTED && errno != EINTR) {
      listener.pause.expires_after(accept_pause);
      listener.pause.async_wait([this, &listener](asio::error_code) { await_clients(listener); });
      return;
    }
    await_clients(listener);
    if (descriptor < 0) return;
    Connection::Socket socket(io_.get_executor());
    asio::error_code error;
    socket.assign(any_protocol(), descriptor, error);
    if (error) {
      ::close(descriptor);
      return;
    }
    socket.non_blocking(true, error);
    if (!error) admit(std::move(socket));
  }

  void admit(Connection::Socket socket) {
    asio::error_code ignored;
    if (connections_.size() >= state_.options.max_clients) {
      socket.write_some(asio::buffer(std::string_view("-ERR max number of clients reached\r\n")),
                        ignored);
      return;
    }
    // A Unix socket refuses these, and needs neither.
    const int on = 1;
    setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    socket.set_option(asio::socket_base::keep_alive(true), ignored);
    const auto connection =
        std::make_shared<Connection>(static_cast<Host&>(*this), state_, std::move(socket));
    connections_.insert(connection);
    connection->advance();
  }

  void stop() {
    for (Listener& listener : listeners_) {
      asio::error_code ignored;
      listener.socket.close(ignored);
      listener.pause.cancel();
    }
    for (const auto& connection : std::vector(connections_.begin(), connections_.end())) {
      connection->stop();
    }
    running_.reset();
  }

  void sync_soon(std::shared_ptr<Connection> connection) override {
    // This goes behind the handlers of all the sockets that are ready.
    if (unsynced_.empty()) asio::post(io_, [this] { sync(); });
    unsynced_.push_back(std::move(connection));
  }

  void sync() {
    std::optional<std::string> failure;
    try {
      state_.database->sync();
    } catch (const std::exception& error) {
      failure = native::error_text(error);
    }
    for (const auto& connection : std::exchange(unsynced_, {})) connection->synced(failure);
  }

  void run_aside(std::function<void()> job) override {
    if (!aside_) aside_.emplace(1);
    asio::post(*aside_, [job = std::move(job), work = asio::make_work_guard(io_)] { job(); });
  }

  void forget(const std::shared_ptr<Connection>& connection) override {
    connections_.erase(connection);
  }

  asio::io_context io_{1};
  asio::executor_work_guard<asio::io_context::executor_type> running_{io_.get_executor()};
  ServerState state_;
  std::list<Listener> listeners_;
  std::set<std::shared_ptr<Connection>> connections_;
  std::vector<std::shared_ptr<Connection>> unsynced_;
  std::optional<asio::thread_pool> aside_;
  std::thread thread_;
};

Service::Service(std::shared_ptr<embedded::Database> database, const std::vector<int>& listeners,
                 ServiceOptions options)
    : loop_(std::make_unique<Loop>(std::move(database), listeners, std::move(options))) {}

Service::~Service() = default;

}  // namespace tenure::server
