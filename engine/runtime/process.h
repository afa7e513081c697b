#pragma once

// What keeps the engine working in a forked child, which has none of its parent's threads and must
// not touch the mutexes that they held.

#include <atomic>
#include <cstdint>
#include <memory>

namespace tenure::engine {

// Differs between a process and every child that it forks.
uint64_t process_epoch();

// One T for each process, made on first use. A child abandons its parent's without destroying it.
template <class T>
class PerProcess {
 public:
  PerProcess() = default;
  PerProcess(const PerProcess&) = delete;
  PerProcess& operator=(const PerProcess&) = delete;
  ~PerProcess() { reset(); }

  template <class... Args>
  T& get(Args&&... args) {
    Slot* slot = slot_.load();
    if (is_ours(slot)) return slot->value;
    auto fresh = std::make_unique<Slot>(std::forward<Args>(args)...);
    if (slot_.compare_exchange_strong(slot, fresh.get())) slot = fresh.release();
    return slot->value;
  }

  // Must not run beside get().
  void reset() {
    Slot* slot = slot_.exchange(nullptr);
    if (is_ours(slot)) delete slot;
  }

 private:
  struct Slot {
    template <class... Args>
    explicit Slot(Args&&... args) : value(std::forward<Args>(args)...) {}

    uint64_t epoch = process_epoch();
    T value;
  };

  static bool is_ours(const Slot* slot) {
    return slot != nullptr && slot->epoch == process_epoch();
  }

  std::atomic<Slot*> slot_ = nullptr;
};

}  // namespace tenure::engine
