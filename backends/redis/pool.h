#pragma once

#include <memory>
#include <vector>

#include "redis/connection.h"

namespace tenure::redis {

// The idle connections to one server. Thread-safe. In a forked child it starts out empty, so two
// processes never talk on one connection.
class Pool {
 public:
  explicit Pool(size_t capacity) : capacity_(capacity) {}

  // The connection that was used last, or null if none is idle.
  std::unique_ptr<Connection> take();
  // The connection must have no reply outstanding.
  void put_back(std::unique_ptr<Connection> connection);

 private:
  void drop_inherited();

  size_t capacity_;
  // Guarded by forks::mutex.
  std::vector<std::unique_ptr<Connection>> idle_;
  uint64_t generation_ = 0;  // Of the process that opened the idle connections.
};

}  // namespace tenure::redis
