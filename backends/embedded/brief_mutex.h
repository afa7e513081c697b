#pragma once

#include <atomic>
#include <cstdint>

namespace tenure::embedded {

// A mutex for sections that mostly last under a microsecond. A waiter spins before it sleeps, where
// std::mutex sleeps at once, which costs both threads more than ten such sections.
class BriefMutex {
 public:
  bool try_lock() {
    State expected = State::free;
    return state_.compare_exchange_strong(expected, State::held, std::memory_order_acquire,
                                          std::memory_order_relaxed);
  }

  void lock() {
    if (!try_lock()) wait_for_turn();
  }

  void unlock() {
    if (state_.exchange(State::free, std::memory_order_release) == State::awaited) wake_one();
  }

 private:
  enum class State : int32_t { free, held, awaited };  // `awaited` is held, perhaps with sleepers.

  void wait_for_turn();
  void wake_one();

  std::atomic<State> state_ = State::free;
};

}  // namespace tenure::embedded
