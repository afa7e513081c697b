#pragma once

#include <gtest/gtest.h>
#include <tenure/store.h>

#include <memory>

#include "support/errors.h"
#include "support/redis_server.h"
#include "support/reply_text.h"

namespace tenure::test {

// Why a store does not open at `url`.
inline std::string refusal_of(const std::string& url) {
  return message_of<InvalidArgument>([&] { Store::open(url); });
}

// Gives each test a server of its own, which it may reconfigure or kill, and a store on it by TCP.
class ServerTest : public ::testing::Test {
 protected:
  void SetUp() override {
    TENURE_REQUIRE_REDIS();
    server = std::make_unique<RedisServer>(RedisServerOptions{.tcp = true});
    store = Store::open(server->url());
  }

  void configure(const std::string& name, const std::string& value) {
    server->command({"CONFIG", "SET", name, value});
  }

  // An increment that takes the batch script's path.
  static int64_t guarded_increment(Store& target, std::string_view key) {
    Batch batch;
    batch.guard(expect::absent(), Op::get, "never set");
    batch.add(Op::incr, key);
    return target.run(batch)[0].integer();
  }

  std::unique_ptr<RedisServer> server;
  std::shared_ptr<Store> store;
};

}  // namespace tenure::test
