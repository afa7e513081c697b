#pragma once

#include <hiredis.h>

#include <memory>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "support/redis_server.h"

namespace tenure::bench {

// A bare hiredis connection, by the same way as the server's url(): TCP if it has a port.
class RedisPeer {
 public:
  explicit RedisPeer(const test::RedisServer& server)
      : context_(server.port() != 0 ? redisConnect("127.0.0.1", server.port())
                                    : redisConnectUnix(server.socket_path().c_str()),
                 redisFree) {}

  void call(std::initializer_list<std::string_view> words) { call_all(words); }

  template <class Words>
  void call_all(const Words& words) {
    starts_.clear();
    sizes_.clear();
    for (const std::string_view word : words) {
      starts_.push_back(word.data());
      sizes_.push_back(word.size());
    }
    const std::unique_ptr<redisReply, decltype(&freeReplyObject)> reply(
        static_cast<redisReply*>(redisCommandArgv(context_.get(), static_cast<int>(starts_.size()),
                                                  starts_.data(), sizes_.data())),
        freeReplyObject);
    if (reply == nullptr) throw std::runtime_error(context_->errstr);
    if (reply->type == REDIS_REPLY_ERROR) throw std::runtime_error(reply->str);
  }

 private:
  std::unique_ptr<redisContext, decltype(&redisFree)> context_;
  std::vector<const char*> starts_;
  std::vector<size_t> sizes_;
};

}  // namespace tenure::bench
