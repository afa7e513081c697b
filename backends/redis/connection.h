#pragma once

#include <tenure/reply.h>

#include "redis/open.h"
#include "redis/reply_reader.h"
#include "redis/request.h"
#include "redis/socket.h"

namespace tenure::redis {

// The value after `name` in an array of names and values, or nil.
Reply field_of(const Reply& fields, std::string_view name);

// A connection that has logged in and chosen its database, for one thread at a time.
class Connection {
 public:
  enum class Peer : uint8_t { data, sentinel };

  // Throws ConnectionLost, or InvalidArgument if the server refuses the options or is unsuitable.
  explicit Connection(const Options& options, Peer peer = Peer::data);

  void send(const Request& request) { socket_.send(request.head(), request.words.bytes()); }
  // See ReplyReader::read.
  std::string_view receive(const Request& request, Replies& replies) {
    return reader_.read(socket_, request, replies);
  }

  // Sends a command that changes no data, and receives its reply.
  std::string_view exchange(const Words& words, Replies& replies);

  const Address& address() const { return address_; }
  const Socket& socket() const { return socket_; }
  bool is_reusable() const { return !reader_.heard_goodbye(); }
  // Whether the server is Tenure's own, and takes the native commands.
  bool is_native() const { return is_native_; }
  // Its role when the connection was made.
  bool is_replica() const { return is_replica_; }

 private:
  void greet(const Options& options, Peer peer);

  Address address_;
  Socket socket_;
  ReplyReader reader_;
  bool is_native_ = false;
  bool is_replica_ = false;
};

}  // namespace tenure::redis
