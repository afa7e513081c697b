#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

namespace tenure::embedded {

// Times are milliseconds since the epoch, on the store's clock.
inline constexpr int64_t no_deadline = std::numeric_limits<int64_t>::min();
inline constexpr int64_t never = std::numeric_limits<int64_t>::max();

// What a TimerWheel keeps in each thing that it schedules.
class Timer {
 public:
  int64_t deadline() const { return deadline_; }
  bool is_due(int64_t now) const { return deadline_ != no_deadline && deadline_ <= now; }

 private:
  friend class TimerWheel;

  int64_t deadline_ = no_deadline;
  uint32_t index_ = 0;  // In its bucket.
  uint16_t bucket_ = 0;
};

// A hierarchical timer wheel with no clock, lock or thread inside.
//
// A timer's level is the highest 6-bit digit in which its deadline differs from the time at which
// it was placed, and its bucket is that digit. Each bucket knows a time before which none of its
// timers is due. Once that time has come the bucket is drained: a timer is either due, or is placed
// again, which takes it down a level. Only those bounds have to be right, so the wheel has no
// position to advance: time may jump either way for free, and a postponed timer stays where it is.
class TimerWheel {
 public:
  // Sets or changes the timer's deadline; no_deadline cancels it. O(1).
  void schedule(Timer& timer, int64_t deadline, int64_t now);
  void cancel(Timer& timer);
  // Gives `to`, which is not scheduled, the deadline and the place of `from`.
  void move(Timer& from, Timer& to);

  // Returns a timer that is due, which stays scheduled. Each timer that has to move first takes one
  // from `budget`. Null means that none is due, or, if the budget is zero, that there may be more.
  Timer* find_due(int64_t now, size_t& budget);

  // No timer is due before this time.
  int64_t earliest() const;

  struct Backlog {
    size_t count = 0;
    int64_t oldest = never;  // The earliest deadline among them.
  };
  // The timers that are due. It looks at about `most_looks` timers, and at one in each bucket whose
  // time has come. If those buckets hold more, the result is estimated from an even sample.
  Backlog backlog(int64_t now, size_t most_looks) const;

 private:
  static constexpr size_t digit_bits = 6;
  static constexpr size_t buckets_per_level = size_t{1} << digit_bits;
  static constexpr size_t level_count = (64 + digit_bits - 1) / digit_bits;

  struct Bucket {
    std::vector<Timer*> timers;
    int64_t earliest = never;
  };
  struct Level {
    std::array<Bucket, buckets_per_level> buckets;
    uint64_t occupied = 0;  // A bit for each bucket that has timers.
  };

  Bucket& bucket_of(const Timer& timer);
  void place(Timer& timer, int64_t now);
  void release(size_t bucket);
  bool start_draining(int64_t now);
  // Calls visit(number, bucket) for the buckets that have timers, until it returns true.
  template <class Visit>
  bool any_bucket(Visit visit) const;

  std::array<std::unique_ptr<Level>, level_count> levels_;  // Each made at first use.
  Bucket draining_;  // Its timers still carry the number of the bucket that they came from.
  int64_t earliest_ = never;  // A bound for all the buckets in levels_.
};

}  // namespace tenure::embedded
