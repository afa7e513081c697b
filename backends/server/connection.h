#pragma once

#include <asio/generic/stream_protocol.hpp>
#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>

#include "server/pipeline.h"

namespace tenure::server {

class Connection;

// What a connection needs of the loop that runs it.
class Host {
 public:
  // Has Connection::synced() called after a sync that the connections of this turn share.
  virtual void sync_soon(std::shared_ptr<Connection> connection) = 0;
  // Runs `job` on another thread. The loop does not stop before it has ended.
  virtual void run_aside(std::function<void()> job) = 0;
  // The connection has closed.
  virtual void forget(const std::shared_ptr<Connection>& connection) = 0;

 protected:
  ~Host() = default;
};

// Moves bytes between a socket and a session. It never blocks, and keeps reading while its session
// cannot run: that is how it sees a client leave, and a client may well send a whole pipeline
// before it reads. Only the loop's thread uses it.
class Connection final : public std::enable_shared_from_this<Connection>, Link {
 public:
  using Socket =
      asio::basic_stream_socket<asio::generic::stream_protocol, asio::io_context::executor_type>;

  // The socket is non-blocking.
  Connection(Host& host, ServerState& server, Socket socket);

  // Does all that can be done now, and arranges to be called again.
  void advance();
  // `error` is the reply that tells why the sync failed, if it did.
  void synced(const std::optional<std::string>& error);
  // Runs no more requests, and closes after the replies and the goodbye.
  void stop();

 private:
  void start_timer(Millis timeout) override;
  void start_job(std::function<std::string()> job) override;
  void resume() override;
  bool peer_has_left() override;
  std::string peer_address() override;

  void step();
  // The most bytes of requests that may wait while the session cannot run them.
  size_t input_limit() const;
  void say_last(std::string_view error);
  void receive();
  void send();
  // Closes once all is sent, or after `patience` with no progress from `unsent_before` bytes.
  void close_when_sent(size_t unsent_before, Millis patience);
  void close();
  void advance_soon();

  Host& host_;
  Socket socket_;
  asio::steady_timer timer_;  // For a session that waits, and then for the last replies.
  uint64_t waits_ended_ = 0;  // Tells a timer that fired too late to be cancelled.
  Session session_;
  Pipeline pipeline_{session_};
  size_t read_size_;
  // Which operations are under way.
  bool receiving_ = false;
  bool sending_ = false;
  bool syncing_ = false;
  bool advancing_ = false;

  bool input_ended_ = false;  // The client will send no more.
  bool stopping_ = false;     // The server is stopping.
  bool closing_ = false;      // close_when_sent() has begun.
};

}  // namespace tenure::server
