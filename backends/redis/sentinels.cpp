#include "redis/sentinels.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <exception>
#include <random>
#include <thread>

#include "redis/server_error.h"
#include "store/forks.h"

namespace tenure::redis {
namespace {

using std::chrono::steady_clock;

// How often the Sentinels are asked while no server can be reached. A failover takes seconds.
constexpr Millis retry_interval{100};

Address address_of(const Reply& host, const Reply& port) {
  uint32_t number = 0;
  if (host.text().empty() || !absl::SimpleAtoi(std::string(port.text()), &number) ||
      number > UINT16_MAX) {
    throw ConnectionLost("it named a malformed address");
  }
  Address address;
  address.host = host.text();
  address.port = static_cast<uint16_t>(number);
  return address;
}

bool is_same(const Address& a, const Address& b) { return a.port == b.port && a.host == b.host; }

bool includes(const std::vector<Address>& servers, const Address& address) {
  return std::ranges::any_of(servers,
                             [&](const Address& server) { return is_same(server, address); });
}

// Shuffled, so that readers spread over them.
std::vector<Address> healthy_replicas(const Reply& replicas) {
  std::vector<Address> healthy;
  for (const Reply& replica : replicas.items()) {
    if (field_of(replica, "flags").text() == "slave" &&
        field_of(replica, "master-link-status").text() == "ok") {
      healthy.push_back(address_of(field_of(replica, "ip"), field_of(replica, "port")));
    }
  }
  std::ranges::shuffle(healthy, std::random_device());
  return healthy;
}

}  // namespace

Sentinels::Sentinels(Options options) : options_(std::move(options)) {
  const SentinelOptions& access = options_.sentinel.value();
  const std::vector<Address> seeds = options_.seeds();
  for (const Address& seed : seeds) {
    Options& sentinel = sentinels_.emplace_back();
    sentinel.address.host = seed.host;
    sentinel.address.port = seed.port;
    sentinel.address.label = "the Sentinel at " + sentinel.address.location();
    sentinel.user = access.user;
    sentinel.password = access.password;
    sentinel.tls = access.tls;
    sentinel.sentinel = access;
    // One that is silent leaves time for the others.
    sentinel.timeout = std::max(options_.timeout / std::ssize(seeds), Millis(1));
  }
}

Sentinels::Servers Sentinels::ask(const Options& sentinel) const {
  const std::string& service = sentinel.sentinel.value().service;
  Connection connection(sentinel, Connection::Peer::sentinel);
  Replies replies;
  const auto query = [&](std::string_view question) {
    const std::string_view error = connection.exchange({"SENTINEL", question, service}, replies);
    throw_if_not_served(sentinel.address, error);
    if (!error.empty()) throw InvalidArgument(describe_error(sentinel.address, error));
    return replies[0];
  };
  // One that is cut off from the others would not have heard of a failover.
  if (connection.exchange({"SENTINEL", "CKQUORUM", service}, replies).starts_with("NOQUORUM")) {
    throw ConnectionLost("it reaches too few other Sentinels");
  }
  const std::span<const Reply> named = query("GET-MASTER-ADDR-BY-NAME").items();
  if (named.size() != 2) {
    throw InvalidArgument(sentinel.address.describe() + " watches no service named '" +
                          absl::Utf8SafeCHexEscape(service) + "'");
  }
  const Address primary = address_of(named[0], named[1]);
  Servers servers = options_.use_replicas ? healthy_replicas(query("REPLICAS")) : Servers();
  servers.push_back(primary);
  return servers;
}

Sentinels::Servers Sentinels::ask_any() {
  std::string failures;
  std::exception_ptr refusal;
  const size_t first = first_to_ask_;
  for (size_t i = 0; i < sentinels_.size(); ++i) {
    const size_t index = (first + i) % sentinels_.size();
    const Deadline asked = steady_clock::now();
    const auto note = [&](const std::exception& failure) {
      failures += "; " + sentinels_[index].address.location() + ": " + failure.what();
    };
    try {
      Servers servers = ask(sentinels_[index]);
      first_to_ask_ = index;
      const std::lock_guard lock(forks::mutex);
      if (asked + trust_period > named_until_) {
        named_ = servers;
        named_until_ = asked + trust_period;
        next_question_ = asked + trust_period / 2;
      }
      return servers;
    } catch (const ConnectionLost& failure) {
      note(failure);
    } catch (const Unavailable& failure) {
      note(failure);
    } catch (const InvalidArgument&) {
      refusal = std::current_exception();
    }
  }
  if (refusal) std::rethrow_exception(refusal);
  throw ConnectionLost("no Sentinel named a server" + failures);
}

std::unique_ptr<Connection> Sentinels::connect_to_any(const Servers& servers) const {
  Options options = options_;
  std::string reason;
  for (const Address& server : servers) {
    options.address = server;
    try {
      auto connection = std::make_unique<Connection>(options);
      if (connection->is_replica() == (&server != &servers.back())) return connection;
      reason = "it does not have the role that Sentinel gives it";
    } catch (const ConnectionLost& failure) {
      reason = failure.what();
    }
  }
  throw ConnectionLost(options.address.location() + ": " + reason);
}

std::unique_ptr<Connection> Sentinels::connect() {
  const Deadline start = steady_clock::now();
  Millis patience = options_.timeout;
  while (true) {
    try {
      const Servers servers = with_the_current_first(ask_any());
      // Sentinels that answer will replace a server that has failed.
      if (has_connected_) patience = options_.sentinel.value().failover_timeout;
      std::unique_ptr<Connection> connection = connect_to_any(servers);
      // Connecting may have outlasted the answer.
      if (!is_still_named(connection->address())) throw ConnectionLost("the server was replaced");
      make_current(connection->address());
      has_connected_ = true;
      return connection;
    } catch (const ConnectionLost&) {
      if (steady_clock::now() + retry_interval >= start + patience) throw;
    }
    std::this_thread::sleep_for(retry_interval);
  }
}

// The primary stays last.
Sentinels::Servers Sentinels::with_the_current_first(Servers servers) const {
  const std::lock_guard lock(forks::mutex);
  std::partition(servers.begin(), servers.end() - 1,
                 [&](const Address& replica) { return is_same(replica, current_); });
  return servers;
}

void Sentinels::make_current(const Address& address) {
  const std::lock_guard lock(forks::mutex);
  current_ = address;
}

bool Sentinels::may_use(const Address& address) {
  if (!is_still_named(address)) return false;
  const std::lock_guard lock(forks::mutex);
  return is_same(address, current_);
}

bool Sentinels::is_still_named(const Address& address) {
  const Deadline now = steady_clock::now();
  {
    const std::lock_guard lock(forks::mutex);
    if (now < next_question_) return includes(named_, address);
    // One caller asks early, and the others go on with the answer that they have.
    next_question_ = named_until_;
  }
  try {
    return includes(ask_any(), address);
  } catch (const ConnectionLost&) {
    return false;
  }
}

}  // namespace tenure::redis
