#include "server/connection.h"

#include <linux/sockios.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>
#include <future>

#include "store/native_protocol.h"

namespace tenure::server {
namespace {

// Bytes of room for a read. An idle client holds the first, and one that fills its reads works up
// to the second.
constexpr size_t least_read = 4 << 10;
constexpr size_t most_read = 64 << 10;
// Where a large request has left more room, a read takes up to this many bytes.
constexpr size_t longest_read = 1 << 20;
// A closing connection is looked at this often, and given up when it has sent nothing for so long.
constexpr Millis closing_interval{5};
constexpr Millis closing_patience{2000};

// How much TCP has not put on the wire. Closing a socket with input unread would discard that.
size_t unsent_bytes(int descriptor) {
  int bytes = 0;
  return ioctl(descriptor, SIOCOUTQNSD, &bytes) == 0 ? static_cast<size_t>(bytes) : 0;
}

}  // namespace

Connection::Connection(Host& host, ServerState& server, Socket socket)
    : host_(host),
      socket_(std::move(socket)),
      timer_(socket_.get_executor()),
      session_(server, *this),
      read_size_(least_read) {}

void Connection::advance() {
  if (!socket_.is_open()) return;
  try {
    step();
  } catch (const std::bad_alloc&) {
    close();
  }
}

void Connection::step() {
  using enum Session::State;
  const bool more = !stopping_ && pipeline_.run();
  const Session::State state = session_.state();
  if (state == ready || state == waiting) {
    if (stopping_) {
      say_last(native::goodbye);
    } else if (input_ended_ && (state == waiting || !more)) {
      session_.end();
    } else if ((state == waiting || sending_) && pipeline_.input.size() > input_limit()) {
      say_last("ERR too many of this client's requests are waiting to run");
    }
  }
  if (session_.state() == ended) pipeline_.input.drop_front(pipeline_.input.size());

  if (!session_.awaits_sync()) {
    send();
  } else if (!std::exchange(syncing_, true)) {
    host_.sync_soon(shared_from_this());
  }
  if (!socket_.is_open()) return;
  if (more && session_.state() == ready && session_.out.size() < Pipeline::most_output) {
    advance_soon();
  } else if (session_.state() != working || pipeline_.input.size() < most_read) {
    receive();
  }
  if (session_.state() == ended && !syncing_ && !std::exchange(closing_, true)) {
    close_when_sent(SIZE_MAX, closing_patience);
  }
}

size_t Connection::input_limit() const {
  return session_.authenticated ? session_.server.options.max_request_bytes : most_read;
}

void Connection::say_last(std::string_view error) {
  session_.out.error(error);
  session_.end();
}

void Connection::receive() {
  if (input_ended_ || std::exchange(receiving_, true)) return;
  pipeline_.input.trim();
  const std::span<char> room = pipeline_.input.room(read_size_);
  const size_t wanted = std::min(room.size(), longest_read);
  socket_.async_read_some(
      asio::buffer(room.data(), wanted),
      [this, self = shared_from_this(), wanted](asio::error_code error, size_t size) {
        receiving_ = false;
        input_ended_ = static_cast<bool>(error);
        pipeline_.input.grow(size);
        if (size == wanted) read_size_ = std::min(2 * read_size_, most_read);
        advance();
      });
}

void Connection::send() {
  Output& out = session_.out;
  if (sending_ || out.empty()) return;
  asio::error_code error;
  out.drop_front(socket_.write_some(asio::buffer(out.bytes().data(), out.size()), error));
  if (error && error != asio::error::would_block) {
    close();
  } else if (out.empty()) {
    out.trim();
  } else {
    sending_ = true;
    socket_.async_wait(Socket::wait_write, [this, self = shared_from_this()](asio::error_code) {
      sending_ = false;
      advance();
    });
  }
}

void Connection::close_when_sent(size_t unsent_before, Millis patience) {
  if (!socket_.is_open()) return;
  const size_t unsent = session_.out.size() + unsent_bytes(socket_.native_handle());
  if (unsent == 0 || patience <= Millis(0)) {
    close();
    return;
  }
  // A trickle must not hold up a stop for ever.
  const bool renewed = unsent + (stopping_ ? most_read : 0) < unsent_before;
  patience = renewed ? closing_patience : patience - closing_interval;
  timer_.expires_after(closing_interval);
  timer_.async_wait([this, self = shared_from_this(), mark = renewed ? unsent : unsent_before,
                     patience](asio::error_code) { close_when_sent(mark, patience); });
}

void Connection::close() {
  session_.end();
  timer_.cancel();
  asio::error_code ignored;
  socket_.close(ignored);
  host_.forget(shared_from_this());
}

void Connection::synced(const std::optional<std::string>& error) {
  syncing_ = false;
  session_.finish_sync(error);
  if (socket_.is_open()) send();
  advance_soon();
}

void Connection::stop() {
  stopping_ = true;
  advance();
}

void Connection::advance_soon() {
  if (std::exchange(advancing_, true)) return;
  asio::post(socket_.get_executor(), [this, self = shared_from_this()] {
    advancing_ = false;
    advance();
  });
}

void Connection::start_timer(Millis timeout) {
  timer_.expires_after(timeout);
  timer_.async_wait([this, self = shared_from_this(), wait = waits_ended_](asio::error_code error) {
    if (!error && wait == waits_ended_) session_.time_out();
  });
}

void Connection::start_job(std::function<std::string()> job) {
  host_.run_aside([this, self = shared_from_this(), job = std::move(job),
                   loop = socket_.get_executor()]() mutable {
    std::packaged_task<std::string()> task(std::move(job));
    const std::shared_future<std::string> result = task.get_future();
    task();
    // The connection must be let go of on the loop's thread.
    asio::post(loop, [this, kept = std::move(self), result] {
      session_.finish_job([&] { return result.get(); });
    });
  });
}

void Connection::resume() {
  ++waits_ended_;
  timer_.cancel();
  advance_soon();
}

bool Connection::peer_has_left() {
  pollfd peer{.fd = socket_.native_handle(), .events = POLLRDHUP, .revents = 0};
  return input_ended_ || poll(&peer, 1, 0) > 0;
}

std::string Connection::peer_address() {
  asio::ip::tcp::endpoint peer;
  auto size = static_cast<socklen_t>(peer.capacity());
  if (getpeername(socket_.native_handle(), peer.data(), &size) != 0 ||
      peer.data()->sa_family == AF_UNIX) {
    return "local:0";
  }
  return peer.address().to_string() + ":" + std::to_string(peer.port());
}

}  // namespace tenure::server
