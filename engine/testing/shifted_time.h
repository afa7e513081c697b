#pragma once

// Time that a test can advance, on a server whose clock it cannot.
//
// Callers see the server's time plus an offset. To advance is to add to the offset and to bring
// every deadline on the server forward by as much. So for callers a deadline stays where it was,
// and times that are stored as data, such as the due index and `until` policies, need no change.

#include "runtime/process.h"

#include <tenure/store.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <shared_mutex>

namespace tenure::engine {

// Thread-safe.
class ShiftedTime final : public Clock {
 public:
  // The server must run on this host, and be nobody else's.
  explicit ShiftedTime(std::shared_ptr<Store> server) : server_(std::move(server)) {}

  TimePoint now() const override;
  void announce_jumps_to(const std::weak_ptr<JumpListener>& listener) override;

  void advance(Millis step);

  // While the result lives, offset() and the server's deadlines agree.
  std::shared_lock<std::shared_mutex> hold_still();
  Millis offset() const { return offset_; }

 private:
  // A forked child never advances, and may find any of the mutexes held for good.
  bool is_inherited() const { return made_in_ != process_epoch(); }

  const uint64_t made_in_ = process_epoch();
  const std::shared_ptr<Store> server_;
  ManualClock announcer_;  // Only its listeners matter.
  std::mutex advancing_;   // Keeps a listener from joining after an announcement, before its jump.
  std::mutex turnstile_;   // Keeps a stream of calls from starving advance().
  std::shared_mutex jumping_;
  std::atomic<Millis> offset_{Millis(0)};
};

// `store`, on the server of `time`, with every time that goes in or comes out translated. As on a
// manual clock, it has no active expiry.
std::shared_ptr<Store> shifted_store(const std::shared_ptr<Store>& store,
                                     std::shared_ptr<ShiftedTime> time);

}  // namespace tenure::engine
