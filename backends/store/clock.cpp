#include <tenure/clock.h>
#include <tenure/error.h>

#include <absl/strings/str_format.h>

#include <set>

namespace tenure {

Millis Lifetime::checked(long double millis) {
  const bool in_range = millis >= 1 && millis <= static_cast<long double>(longest.count());
  if (!in_range) {
    throw InvalidArgument(
        absl::StrFormat("a lifetime must be from 1 ms to 100 years, not %g ms", millis));
  }
  // A fraction of a second such as 0.3 is a hair under its 300 ms in binary.
  constexpr long double rounding_slack = 1e-7L;
  return Millis(static_cast<int64_t>(millis + rounding_slack));
}

ManualClock::ManualClock()
    : ManualClock(std::chrono::floor<Millis>(std::chrono::system_clock::now())) {}

ManualClock::ManualClock(TimePoint start) : millis_(start.time_since_epoch().count()) {}

TimePoint ManualClock::now() const { return TimePoint(Millis(millis_.load())); }

void ManualClock::announce_jumps_to(const std::weak_ptr<JumpListener>& listener) {
  const std::lock_guard lock(mutex_);
  std::erase_if(listeners_, [](const auto& known) { return known.expired(); });
  listeners_.push_back(listener);
}

void ManualClock::advance(Millis step) {
  std::unique_lock lock(mutex_);
  // A listener may join while others are being told, and has to hear of the jump too.
  std::set<std::weak_ptr<JumpListener>, std::owner_less<>> told;
  while (step > Millis(0)) {
    std::vector<std::weak_ptr<JumpListener>> untold;
    for (const auto& known : listeners_) {
      if (told.insert(known).second) untold.push_back(known);
    }
    if (untold.empty()) break;
    lock.unlock();
    for (const auto& known : untold) {
      if (const auto listener = known.lock()) (*listener)(step);
    }
    lock.lock();
  }
  millis_ += step.count();
}

void ManualClock::set(TimePoint time) { advance(time - now()); }

}  // namespace tenure
