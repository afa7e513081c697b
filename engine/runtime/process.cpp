#include "runtime/process.h"

#include <pthread.h>

namespace tenure::engine {
namespace {

std::atomic<uint64_t> forks = 1;
[[maybe_unused]] const int registered = pthread_atfork(nullptr, nullptr, [] { ++forks; });

}  // namespace

uint64_t process_epoch() { return forks.load(std::memory_order_relaxed); }

}  // namespace tenure::engine
