#include "redis/pool.h"

#include "store/forks.h"

namespace tenure::redis {

void Pool::drop_inherited() {
  if (std::exchange(generation_, forks::generation()) != forks::generation()) idle_.clear();
}

std::unique_ptr<Connection> Pool::take() {
  const std::lock_guard lock(forks::mutex);
  drop_inherited();
  if (idle_.empty()) return nullptr;
  std::unique_ptr<Connection> connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

void Pool::put_back(std::unique_ptr<Connection> connection) {
  if (!connection->is_reusable()) return;
  const std::lock_guard lock(forks::mutex);
  drop_inherited();
  if (idle_.size() < capacity_) idle_.push_back(std::move(connection));
}

}  // namespace tenure::redis
