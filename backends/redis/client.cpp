#include "redis/client.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "redis/server_error.h"

namespace tenure::redis {
namespace {

using std::chrono::steady_clock;

// How often a server that is loading its data is asked again.
constexpr Millis loading_retry_interval{20};

bool timed_out(const ConnectionLost& failure) {
  return dynamic_cast<const TimedOut*>(&failure) != nullptr;
}

[[noreturn]] void throw_unavailable(const Address& address, const ConnectionLost& failure) {
  const std::string message = address.describe() + " is unavailable: " + failure.what();
  if (timed_out(failure)) throw Unavailable(message);
  throw ServerAbsent(message);
}

// A server says nothing while it runs a request, so a huge one gets the timeout once more for each
// so many words, and for each so many bytes.
void await_huge(Connection& connection, const Request& request, Millis timeout) {
  constexpr size_t words_per_timeout = 250'000;
  constexpr size_t bytes_per_timeout = size_t{64} << 20U;
  size_t turns =
      request.words.count() / words_per_timeout + request.words.bytes().size() / bytes_per_timeout;
  while (turns > 0 && !connection.socket().becomes_readable(steady_clock::now() + timeout)) --turns;
}

void send_on(Connection& connection, const Request& request) {
  if (request.preface != nullptr) {
    // If it is refused, the request is redirected, and that is reported.
    const Request preface{*request.preface};
    Replies replies;
    connection.send(preface);
    connection.receive(preface, replies);
  }
  connection.send(request);
}

}  // namespace

Client::Client(const Options& options) : options_(options), pool_(options.idle_connections) {
  if (options.sentinel) sentinels_ = std::make_unique<Sentinels>(options);
  try {
    auto connection = connect();
    is_native_ = connection->is_native();
    pool_.put_back(std::move(connection));
  } catch (const ConnectionLost& failure) {
    throw_unavailable(address(), failure);
  }
}

std::unique_ptr<Connection> Client::connect() {
  return sentinels_ ? sentinels_->connect() : std::make_unique<Connection>(options_);
}

bool Client::is_demoted(std::string_view error) const {
  return sentinels_ && error.starts_with("READONLY ");
}

// Sends on `idle` if that is still open, and otherwise on a new connection. A request that was not
// sent whole cannot run, so every failure here leaves the data as it was.
std::unique_ptr<Connection> Client::send(const Request& request, std::unique_ptr<Connection> idle) {
  if (idle && sentinels_ && !sentinels_->may_use(idle->address())) idle.reset();
  // A read can be repeated if the connection turns out to be closed, so it spares the check.
  if (idle && (request.effect == Request::Effect::reads || !idle->socket().silently_closed())) {
    try {
      send_on(*idle, request);
      return idle;
    } catch (const ConnectionLost& failure) {
      if (timed_out(failure)) throw_unavailable(address(), failure);
    }
  }
  idle.reset();
  try {
    auto connection = connect();
    send_on(*connection, request);
    return connection;
  } catch (const ConnectionLost& failure) {
    throw_unavailable(address(), failure);
  }
}

std::string_view Client::exchange_once(const Request& request, Replies& replies) {
  std::unique_ptr<Connection> idle = pool_.take();
  for (bool may_repeat = idle != nullptr;; may_repeat = false) {
    std::unique_ptr<Connection> connection = send(request, std::exchange(idle, nullptr));
    try {
      await_huge(*connection, request, options_.timeout);
      const std::string_view error = connection->receive(request, replies);
      if (!is_demoted(error)) pool_.put_back(std::move(connection));
      return error;
    } catch (const Goodbye& goodbye) {
      if (!may_repeat) throw_unavailable(address(), goodbye);
    } catch (const ConnectionLost& failure) {
      if (request.effect == Request::Effect::writes) {
        throw OutcomeUnknown(address().describe() + " did not confirm a write: " + failure.what());
      }
      if (!may_repeat || timed_out(failure)) throw_unavailable(address(), failure);
    }
  }
}

std::string_view Client::exchange(const Request& request, Replies& replies) {
  std::string_view error = exchange_once(request, replies);
  if (error.empty()) return error;
  const Deadline deadline = steady_clock::now() + options_.timeout;
  while ((error.starts_with("LOADING ") || is_demoted(error)) && steady_clock::now() < deadline) {
    std::this_thread::sleep_for(loading_retry_interval);
    error = exchange_once(request, replies);
  }
  throw_if_not_served(address(), error);
  return error;
}

const Reply& Client::ask(const Words& words, Replies& replies) {
  const std::string_view error = exchange({words}, replies);
  if (!error.empty()) throw InvalidArgument(describe_error(address(), error));
  return replies[0];
}

bool Client::block(const Words& words, Deadline deadline, const std::stop_token& stop) {
  const Request request{words};
  std::unique_ptr<Connection> connection = send(request, pool_.take());
  if (sentinels_) deadline = std::min(deadline, steady_clock::now() + Sentinels::trust_period);
  try {
    {
      const std::stop_callback wake(stop, [&] { connection->socket().interrupt(); });
      // Redis notices a timeout up to 100 ms late, so we hang up on it instead.
      if (!connection->socket().becomes_readable(deadline)) return true;
    }
    if (stop.stop_requested()) return true;
    Replies replies;
    const bool accepted = connection->receive(request, replies).empty();
    pool_.put_back(std::move(connection));
    return accepted;
  } catch (const ConnectionLost&) {
    return true;  // The caller's next request finds out whether the server is gone.
  }
}

}  // namespace tenure::redis
