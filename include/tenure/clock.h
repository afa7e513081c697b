#pragma once

#include <tenure/export.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace tenure {

using Millis = std::chrono::milliseconds;
using TimePoint = std::chrono::time_point<std::chrono::system_clock, Millis>;

// How long something lives: any std::chrono duration from 1 ms to 100 years, rounded down to whole
// milliseconds. The range is checked before the conversion; outside it, InvalidArgument.
class TENURE_API Lifetime {
 public:
  static constexpr Millis longest = std::chrono::years(100);

  template <class Rep, class Period>
  Lifetime(std::chrono::duration<Rep, Period> duration)
      : millis_(checked(std::chrono::duration<long double, std::milli>(duration).count())) {}

  Millis millis() const { return millis_; }

 private:
  static Millis checked(long double millis);

  Millis millis_;
};

// The time source of an embedded store. now() is called from many threads and may step back.
class TENURE_API Clock {
 public:
  using JumpListener = std::function<void(Millis)>;

  virtual ~Clock() = default;
  virtual TimePoint now() const = 0;

  // A clock that jumps forward on command tells `listener` how far, before it does, for as long as
  // the listener lives. That is how locks and leases stay with their live holders.
  virtual void announce_jumps_to(const std::weak_ptr<JumpListener>& /*listener*/) {}
};

// A clock that moves only when told to. A store on it runs no background expiry. Thread-safe.
class TENURE_API ManualClock final : public Clock {
 public:
  // Starts at the current wall-clock time.
  ManualClock();
  explicit ManualClock(TimePoint start);

  TimePoint now() const override;
  void announce_jumps_to(const std::weak_ptr<JumpListener>& listener) override;

  // A negative `step` moves the clock back.
  void advance(Millis step);
  void set(TimePoint time);

 private:
  std::atomic<int64_t> millis_;
  std::mutex mutex_;
  std::vector<std::weak_ptr<JumpListener>> listeners_;  // Guarded by mutex_.
};

}  // namespace tenure
