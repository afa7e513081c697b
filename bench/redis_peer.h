#pragma once

#include <hiredis.h>

#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "support/redis_server.h"

namespace tenure::bench {

// A bare hiredis connection. Failures and error replies throw.
class RedisPeer {
 public:
  using Answer = std::unique_ptr<redisReply, decltype(&freeReplyObject)>;

  explicit RedisPeer(int port) : context_(connect_to(port), redisFree) {}
  // By the same way as the server's url(): TCP if it has a port.
  explicit RedisPeer(const test::RedisServer& server)
      : context_(server.port() != 0 ? connect_to(server.port())
                                    : redisConnectUnix(server.socket_path().c_str()),
                 redisFree) {}

  Answer call(std::initializer_list<std::string_view> words) { return call_all(words); }

  template <class Words>
  Answer call_all(const Words& words) {
    queue(*std::begin(words), std::span(words).subspan(1));
    return receive();
  }

  // It is sent by the next receive().
  template <class Words>
  void queue(std::string_view name, const Words& args) {
    starts_ = {name.data()};
    sizes_ = {name.size()};
    for (const std::string_view arg : args) {
      starts_.push_back(arg.data());
      sizes_.push_back(arg.size());
    }
    redisAppendCommandArgv(context_.get(), static_cast<int>(starts_.size()), starts_.data(),
                           sizes_.data());
  }

  Answer receive() {
    void* reply = nullptr;
    if (redisGetReply(context_.get(), &reply) != REDIS_OK) {
      throw std::runtime_error(context_->errstr);
    }
    Answer answer(static_cast<redisReply*>(reply), freeReplyObject);
    if (answer->type == REDIS_REPLY_ERROR) throw std::runtime_error(answer->str);
    return answer;
  }

 private:
  static redisContext* connect_to(int port) { return redisConnect("127.0.0.1", port); }

  std::unique_ptr<redisContext, decltype(&redisFree)> context_;
  std::vector<const char*> starts_;
  std::vector<size_t> sizes_;
};

}  // namespace tenure::bench
