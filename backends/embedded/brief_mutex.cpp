#include "embedded/brief_mutex.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace tenure::embedded {
namespace {

// Some microseconds: about what it costs to sleep and be woken.
constexpr int most_spins = 200;

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

}  // namespace

// Not std::atomic::wait: in libstdc++ 12 that yields the core first, and counts its sleepers in a
// table that a forked child inherits.
void BriefMutex::wait_for_turn() {
  for (int spins = 0; spins < most_spins; ++spins) {
    relax();
    if (state_.load(std::memory_order_relaxed) == State::free && try_lock()) return;
  }
  while (state_.exchange(State::awaited, std::memory_order_acquire) != State::free) {
    syscall(SYS_futex, &state_, FUTEX_WAIT_PRIVATE, State::awaited, nullptr);
  }
}

void BriefMutex::wake_one() { syscall(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, 1); }

}  // namespace tenure::embedded
