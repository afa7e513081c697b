#pragma once

#include <tenure/server.h>

#include <optional>
#include <string>

#include "support/owner_process.h"
#include "support/redis_server.h"
#include "support/temp_dir.h"

namespace tenure::bench {

// An empty store on "memory", "rocksdb", "attached" (a directory that another process owns),
// "served" (`memory:` behind the server) or "redis".
class Site {
 public:
  explicit Site(const std::string& backend) {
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
