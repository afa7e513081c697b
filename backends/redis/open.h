#pragma once

#include <tenure/store.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "redis/address.h"

namespace tenure::redis {

// Whom to trust and which certificate to show. See tls.h.
class TlsContext;

// How to ask Sentinels for the server. They have their own credentials and TLS.
struct SentinelOptions {
  // The name under which they watch the primary.
  std::string service;
  std::string user;
  std::string password;
  std::shared_ptr<const TlsContext> tls;
  // The longest wait for them to replace a server that has failed.
  Millis failover_timeout{60'000};
};

struct Options {
  // `address`, then `other_addresses`.
  std::vector<Address> seeds() const {
    std::vector<Address> all{address};
    all.insert(all.end(), other_addresses.begin(), other_addresses.end());
    return all;
  }

  StoreSettings settings;
  // A Connection goes here.
  Address address;
  // The URL's further hosts: nodes of the same Cluster, or more Sentinels.
  std::vector<Address> other_addresses;
  // Null for plain text.
  std::shared_ptr<const TlsContext> tls;
  // If this is set, the seeds are Sentinels.
  std::optional<SentinelOptions> sentinel;
  std::string user;
  std::string password;
  size_t database = 0;
  // Reads go to a replica that Sentinels or the Cluster name. Only for a read-only store.
  bool use_replicas = false;
  // The longest wait for a connection, and the longest silence from the server during a call.
  Millis timeout{5000};
  // Each concurrent call has a connection of its own. This many stay open for later calls.
  size_t idle_connections = 64;
  // Asks Tenure's own server to sync each write before it answers.
  bool must_sync = false;
};

// Nothing listens at the address, or the server left. Unlike a timeout, it is known at once.
class ServerAbsent : public Unavailable {
 public:
  using Unavailable::Unavailable;
};

// Connects at once, so that a wrong address or password is reported here.
std::shared_ptr<Store> open(const Options& options);

// As open(), for Tenure's own server alone. A build without the Redis backend still has it.
std::shared_ptr<Store> open_native(const Options& options);

}  // namespace tenure::redis
