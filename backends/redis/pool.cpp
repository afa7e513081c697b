#include "redis/pool.h"

#include <pthread.h>

#include <mutex>

namespace tenure::redis {
namespace {

// fork() takes the mutex, so that a child never finds it held by a thread that is not there.
// Otherwise it is held only to move a pointer, which is why one can serve all pools.
struct ProcessState {
  std::mutex mutex;
  uint64_t generation = 0;  // One more than the parent's. Guarded by mutex.
};

ProcessState& process() {
  static constinit ProcessState state;
  return state;
}

}  // namespace

Pool::Pool(size_t capacity) : capacity_(capacity) {
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { process().mutex.lock(); }, [] { process().mutex.unlock(); },
                     [] {
                       ++process().generation;
                       process().mutex.unlock();
                     });
}

std::unique_ptr<Connection> Pool::take() {
  const std::lock_guard lock(process().mutex);
  if (generation_ != process().generation) {
    generation_ = process().generation;
    idle_.clear();
  }
  if (idle_.empty()) return nullptr;
  std::unique_ptr<Connection> connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

void Pool::put_back(std::unique_ptr<Connection> connection) {
  if (!connection->is_reusable()) return;
  const std::lock_guard lock(process().mutex);
  if (idle_.size() < capacity_) idle_.push_back(std::move(connection));
}

}  // namespace tenure::redis
