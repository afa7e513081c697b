#pragma once

#include <tenure/reply.h>

#include <stop_token>

#include "redis/open.h"
#include "redis/pool.h"
#include "redis/request.h"
#include "redis/sentinels.h"

namespace tenure::redis {

// Sends requests to one server over pooled connections, and decides what may be sent again: a read,
// or a write that the server cannot have run. Thread-safe.
//
// The server is one that holds data: a standalone one, or a single node of a Cluster. connect()
// alone decides where it is.
//
// A connection goes back to the pool only after its reply was read whole, so a late reply never
// reaches another call.
class Client {
 public:
  // Connects at once.
  explicit Client(const Options& options);

  // Returns the text of the command's own error reply, or nothing. Throws Unavailable,
  // OutcomeUnknown, or as throw_if_not_served does.
  std::string_view exchange(const Request& request, Replies& replies);

  // Runs a command that changes no data, and throws InvalidArgument if it fails.
  const Reply& ask(const Words& words, Replies& replies);

  // Runs a blocking command that changes no data, until it is answered, its connection is lost,
  // `deadline` passes or a stop is requested. Returns false if the server refused the command.
  bool block(const Words& words, Deadline deadline, const std::stop_token& stop);

  const Address& address() const { return options_.address; }
  const Options& options() const { return options_; }
  // As the first connection found.
  bool is_native() const { return is_native_; }

 private:
  // Makes every connection of this client. Throws ConnectionLost.
  std::unique_ptr<Connection> connect();
  // Whether the error says that a primary behind Sentinels has become a replica, and ran nothing.
  bool is_demoted(std::string_view error) const;
  std::string_view exchange_once(const Request& request, Replies& replies);
  std::unique_ptr<Connection> send(const Request& request, std::unique_ptr<Connection> idle);

  Options options_;
  Pool pool_;
  std::unique_ptr<Sentinels> sentinels_;  // Null unless they say where the server is.
  bool is_native_ = false;
};

}  // namespace tenure::redis
