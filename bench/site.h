#pragma once

#include <benchmark/benchmark.h>
#include <tenure/server.h>

#include <optional>
#include <string>
#include <string_view>

#include "support/owner_process.h"
#include "support/redis_server.h"
#include "support/temp_dir.h"

namespace tenure::bench {

// Marks the benchmark as skipped if Redis is not installed.
inline bool has_redis_or_skips(benchmark::State& state) {
  if (test::RedisServer::installed()) return true;
  state.SkipWithError("no redis-server on PATH");
  return false;
}

// An empty store on "memory", "rocksdb", "attached" (a directory that another process owns),
// "served" (`memory:` behind the server) or "redis".
class Site {
 public:
  static bool exists_or_skips(std::string_view backend, benchmark::State& state) {
    return backend != "redis" || has_redis_or_skips(state);
  }

  explicit Site(std::string_view backend) {
    if (backend == "memory") url_ = "memory:";
    if (backend == "rocksdb") url_ = "rocksdb:" + directory_.path().string();
    if (backend == "attached") url_ = owner_.emplace().url();
    if (backend == "served") url_ = server_.emplace(Store::open("memory:")).url();
    if (backend == "redis") url_ = redis_.emplace().url();
  }

  const std::string& url() const { return url_; }

 private:
  test::TempDir directory_;
  std::optional<test::OwnerProcess> owner_;
  std::optional<Server> server_;
  std::optional<test::RedisServer> redis_;
  std::string url_;
};

}  // namespace tenure::bench
