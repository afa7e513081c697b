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

// An empty store on "memory", "rocksdb", "attached" (a directory that another process owns),
// "served" (`memory:` behind the server) or "redis".
class Site {
 public:
  // Marks the benchmark as skipped if the backend's server is not installed.
  static bool exists_or_skips(std::string_view backend, benchmark::State& state) {
    if (backend != "redis" || test::RedisServer::installed()) return true;
    state.SkipWithError("no redis-server on PATH");
    return false;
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
