#pragma once

#include <tenure/reply.h>

#include <memory>

#include "redis/request.h"
#include "redis/socket.h"

struct redisReader;  // NOLINT(readability-identifier-naming): it is hiredis's name.

namespace tenure::redis {

// Parses a connection's replies with hiredis, straight into Replies.
class ReplyReader {
 public:
  // Reads the reply to `request`. The array that answers a batch becomes the batch's replies or its
  // refusal; anything else becomes replies[0]. Returns the text if the whole reply is an error, and
  // otherwise nothing. Throws ConnectionLost.
  std::string_view read(Socket& socket, const Request& request, Replies& replies);

  // Whether the server has said, after its last reply, that it takes no more requests.
  bool heard_goodbye() const { return heard_goodbye_; }

 private:
  struct Free {
    void operator()(redisReader* reader) const;
  };

  std::unique_ptr<redisReader, Free> reader_;
  bool heard_goodbye_ = false;
};

}  // namespace tenure::redis
