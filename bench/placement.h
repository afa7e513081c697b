#pragma once

#include <sched.h>

#include <stdexcept>

#include "support/redis_server.h"

namespace tenure::bench {

// Keeps a server and the calling thread on one core while it lives. Left to the scheduler, they
// share one in some runs and not in others, which changes a round trip several times over.
class SameCore {
 public:
  explicit SameCore(const test::RedisServer& server) {
    sched_getaffinity(0, sizeof before_, &before_);
    size_t first = 0;
    while (!CPU_ISSET(first, &before_)) ++first;
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET(first, &core);
    if (sched_setaffinity(std::stoi(server.info("process_id")), sizeof core, &core) != 0 ||
        sched_setaffinity(0, sizeof core, &core) != 0) {
      throw std::runtime_error("cannot pin the server and the client to a core");
    }
  }
  SameCore(const SameCore&) = delete;
  SameCore& operator=(const SameCore&) = delete;
  ~SameCore() { sched_setaffinity(0, sizeof before_, &before_); }

 private:
  cpu_set_t before_;
};

}  // namespace tenure::bench
