#include "shared/route_keeper.h"

#include <absl/cleanup/cleanup.h>

#include "embedded/rocksdb/directory.h"

namespace tenure::shared {

RouteKeeper::RouteKeeper(Options options, RoutePointer first) : options_(std::move(options)) {
  adopt(std::move(first));
}

RoutePointer RouteKeeper::current() {
  std::unique_lock lock(forks::mutex);
  const bool forked = routed_in_ != forks::generation();
  if (RoutePointer route = route_; route && !forked) {
    lock.unlock();
    if (is_current(*route)) return route;
    forget(route);
    return nullptr;
  }
  if (std::exchange(searching_in_, forks::generation()) == forks::generation()) return nullptr;
  const uint64_t last_limit = last_limit_;
  lock.unlock();
  const absl::Cleanup end_search = [this] {
    const std::lock_guard again(forks::mutex);
    searching_in_ = 0;
  };
  Options options = options_;
  if (options.store.max_memory == 0) options.store.max_memory = last_limit;
  RoutePointer route = find_route(options, forked ? Occasion::forked : Occasion::owner_left);
  if (route) adopt(route);
  return route;
}

bool RouteKeeper::is_current(const Route& route) const {
  return route.kind != Route::Kind::files ||
         route.edition == embedded::Directory::edition(options_.store.directory);
}

void RouteKeeper::adopt(RoutePointer route) {
  const std::lock_guard lock(forks::mutex);
  route_.swap(route);  // The old one is freed after the lock.
  routed_in_ = forks::generation();
  last_limit_ = route_->max_memory;
  if (route_->kind == Route::Kind::owner) owner_in_.store(routed_in_, std::memory_order_release);
}

void RouteKeeper::forget(const RoutePointer& route) {
  const std::lock_guard lock(forks::mutex);
  if (route_ == route) route_ = nullptr;
}

}  // namespace tenure::shared
