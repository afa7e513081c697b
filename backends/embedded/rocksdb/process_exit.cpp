#include "embedded/rocksdb/process_exit.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <thread>
#include <tuple>

#include "store/forks.h"

namespace tenure::embedded {
namespace {

// None of these has a destructor, so they serve to the very end.
constinit std::atomic<bool> is_exiting = false;
constinit std::atomic<int> delays = 0;
// A signal handler may call exit() on a thread that holds one, which must not wait for itself.
constinit thread_local int own_delays = 0;
constinit std::atomic<const Abandonable*> last_abandoned = nullptr;

}  // namespace

void watch_for_exit() {
  static const uint64_t threads_started_in = forks::generation();
  const auto before_rocksdb_ends = [](int status, void* /*argument*/) {
    is_exiting = true;
    if (forks::generation() != threads_started_in) {
      std::cout.flush();
      std::ignore = std::fflush(nullptr);
      ::_exit(status);
    }
    while (delays > own_delays) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  [[maybe_unused]] static const int once = ::on_exit(before_rocksdb_ends, nullptr);
}

bool rocksdb_has_ended() { return is_exiting; }

ExitDelay::ExitDelay() {
  ++own_delays;
  ++delays;
}

ExitDelay::~ExitDelay() {
  --delays;
  --own_delays;
}

void abandon(Abandonable* object) { object->abandoned_before = last_abandoned.exchange(object); }

}  // namespace tenure::embedded
