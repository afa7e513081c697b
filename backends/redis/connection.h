#pragma once

#include <tenure/reply.h>

#include "redis/open.h"
#include "redis/reply_reader.h"
#include "redis/request.h"
#include "redis/socket.h"

namespace tenure::redis {

// A connection that has logged in and chosen its database, for one thread at a time.
class Connection {
 public:
  // Throws ConnectionLost, or InvalidArgument if the server refuses the options or is unsuitable.
  explicit Connection(const Options& options);

  void send(const Request& request) { socket_.send(request.head(), request.words.bytes()); }
  // See ReplyReader::read.
  std::string_view receive(const Request& request, Replies& replies) {
    return reader_.read(socket_, request, replies);
  }

  const Socket& socket() const { return socket_; }
  bool is_reusable() const { return !reader_.heard_goodbye(); }
  // Whether the server is Tenure's own, and takes the native commands.
  bool is_native() const { return is_native_; }

 private:
  void greet(const Options& options);
  std::string_view exchange(const Words& words, Replies& replies);

  Socket socket_;
  ReplyReader reader_;
  bool is_native_ = false;
};

}  // namespace tenure::redis
