#pragma once

#include <sched.h>

#include <stdexcept>

#include "support/redis_server.h"

namespace tenure::bench {

// Keeps a server and the calling thread on one core, or on two, while it lives. Left to the
// scheduler, they share one in some runs and not in others, which changes a round trip several
// times over.
class Placement {
 public:
  enum class Cores : uint8_t { one, two };

  Placement(const test::RedisServer& server, Cores cores) {
    sched_getaffinity(0, sizeof before_, &before_);
    const size_t first = allowed_core(0);
    pin(std::stoi(server.info("process_id")),
        cores == Cores::one ? first : allowed_core(first + 1));
    pin(0, first);
  }
  Placement(const Placement&) = delete;
  Placement& operator=(const Placement&) = delete;
  ~Placement() { sched_setaffinity(0, sizeof before_, &before_); }

 private:
  size_t allowed_core(size_t from) const {
    while (from < CPU_SETSIZE && !CPU_ISSET(from, &before_)) ++from;
    return from;
  }

  static void pin(pid_t process, size_t core) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(core, &cores);
    if (sched_setaffinity(process, sizeof cores, &cores) != 0) {
      throw std::runtime_error("cannot pin the server and the client to their cores");
    }
  }

  cpu_set_t before_;
};

struct SameCore : Placement {
  explicit SameCore(const test::RedisServer& server) : Placement(server, Cores::one) {}
};

}  // namespace tenure::bench
