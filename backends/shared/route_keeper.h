#pragma once

#include <atomic>

#include "shared/route.h"
#include "store/forks.h"

namespace tenure::shared {

// Holds a store's route, and finds another when that has ended or the process has forked. Once the
// process owns the directory its route never changes, so reading it takes no lock. Thread-safe.
class RouteKeeper {
 public:
  RouteKeeper(Options options, RoutePointer first);

  const Options& options() const { return options_; }

  // Null unless this process owns the directory.
  const Route* as_owner() const {
    return owner_in_.load(std::memory_order_acquire) == forks::generation() ? route_.get()
                                                                            : nullptr;
  }

  // Null if there is none yet: ask again after a pause. One thread at a time looks for a route.
  RoutePointer current();
  // The route has ended. Another thread may have replaced it already.
  void forget(const RoutePointer& route);

 private:
  bool is_current(const Route& route) const;
  void adopt(RoutePointer route);

  const Options options_;

  // All that follows is changed under forks::mutex.
  RoutePointer route_;
  uint64_t last_limit_ = 0;  // The last route's max_memory, which a takeover keeps.
  // Each is the generation of the process that it holds for, so a forked child starts with no
  // route.
  uint64_t routed_in_ = 0;
  uint64_t searching_in_ = 0;
  std::atomic<uint64_t> owner_in_ = 0;
};

}  // namespace tenure::shared
