#include "embedded/timer_wheel.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tenure::embedded {

template <class Visit>
bool TimerWheel::any_bucket(Visit visit) const {
  for (size_t level = 0; level < level_count; ++level) {
    if (!levels_[level]) continue;
    for (uint64_t bits = levels_[level]->occupied; bits != 0; bits &= bits - 1) {
      const auto digit = static_cast<size_t>(std::countr_zero(bits));
      if (visit((level * buckets_per_level) + digit, levels_[level]->buckets[digit])) return true;
    }
  }
  return false;
}

void TimerWheel::schedule(Timer& timer, int64_t deadline, int64_t now) {
  const bool postponed = timer.deadline_ != no_deadline && deadline >= timer.deadline_;
  if (!postponed) cancel(timer);
  timer.deadline_ = deadline;
  if (!postponed && deadline != no_deadline) place(timer, now);
}

void TimerWheel::place(Timer& timer, int64_t now) {
  const auto deadline = static_cast<uint64_t>(timer.deadline_);
  const uint64_t difference = (deadline ^ static_cast<uint64_t>(now)) | 1U;
  const size_t level = static_cast<size_t>(63 - std::countl_zero(difference)) / digit_bits;
  const size_t digit = (deadline >> (level * digit_bits)) % buckets_per_level;
  if (!levels_[level]) levels_[level] = std::make_unique<Level>();
  Bucket& bucket = levels_[level]->buckets[digit];
  bucket.timers.push_back(&timer);
  timer.index_ = static_cast<uint32_t>(bucket.timers.size() - 1);
  timer.bucket_ = static_cast<uint16_t>((level * buckets_per_level) + digit);
  levels_[level]->occupied |= uint64_t{1} << digit;
  bucket.earliest = std::min(bucket.earliest, timer.deadline_);
  earliest_ = std::min(earliest_, timer.deadline_);
}

TimerWheel::Bucket& TimerWheel::bucket_of(const Timer& timer) {
  const auto& draining = draining_.timers;
  if (timer.index_ < draining.size() && draining[timer.index_] == &timer) return draining_;
  return levels_[timer.bucket_ / buckets_per_level]->buckets[timer.bucket_ % buckets_per_level];
}

void TimerWheel::cancel(Timer& timer) {
  if (timer.deadline_ == no_deadline) return;
  timer.deadline_ = no_deadline;
  Bucket& bucket = bucket_of(timer);
  bucket.timers[timer.index_] = bucket.timers.back();
  bucket.timers.back()->index_ = timer.index_;
  bucket.timers.pop_back();
  if (bucket.timers.empty() && &bucket != &draining_) release(timer.bucket_);
}

void TimerWheel::move(Timer& from, Timer& to) {
  if (from.deadline_ == no_deadline) return;
  bucket_of(from).timers[from.index_] = &to;
  to.deadline_ = std::exchange(from.deadline_, no_deadline);
  to.index_ = from.index_;
  to.bucket_ = from.bucket_;
}

void TimerWheel::release(size_t bucket) {
  Level& level = *levels_[bucket / buckets_per_level];
  level.buckets[bucket % buckets_per_level] = {};
  level.occupied &= ~(uint64_t{1} << (bucket % buckets_per_level));
}

bool TimerWheel::start_draining(int64_t now) {
  draining_ = {};
  if (earliest_ > now) return false;
  int64_t earliest = never;
  const bool found = any_bucket([&](size_t number, Bucket& bucket) {
    earliest = std::min(earliest, bucket.earliest);
    if (bucket.earliest > now) return false;
    draining_ = std::move(bucket);
    release(number);
    return true;
  });
  if (!found) earliest_ = earliest;
  return found;
}

Timer* TimerWheel::find_due(int64_t now, size_t& budget) {
  while (!draining_.timers.empty() || start_draining(now)) {
    constexpr size_t lookahead = 12;
    const size_t last = draining_.timers.size() - 1;
    __builtin_prefetch(draining_.timers[last - std::min(last, lookahead)]);
    Timer* timer = draining_.timers[last];
    if (timer->deadline_ <= now) return timer;
    if (budget == 0) break;
    --budget;
    place(*timer, now);
    draining_.timers.pop_back();
  }
  return nullptr;
}

int64_t TimerWheel::earliest() const { return std::min(earliest_, draining_.earliest); }

TimerWheel::Backlog TimerWheel::backlog(int64_t now, size_t most_looks) const {
  const auto each_overdue_bucket = [&](auto visit) {
    const auto if_overdue = [&](size_t /*number*/, const Bucket& bucket) {
      if (bucket.earliest <= now && !bucket.timers.empty()) visit(bucket.timers);
      return false;
    };
    if_overdue(0, draining_);
    any_bucket(if_overdue);
  };
  size_t candidates = 0;
  each_overdue_bucket([&](const std::vector<Timer*>& timers) { candidates += timers.size(); });
  const size_t stride = 1 + (candidates / most_looks);

  Backlog backlog;
  each_overdue_bucket([&](const std::vector<Timer*>& timers) {
    size_t looks = 0;
    size_t due = 0;
    for (size_t i = 0; i < timers.size(); i += stride, ++looks) {
      if (!timers[i]->is_due(now)) continue;
      ++due;
      backlog.oldest = std::min(backlog.oldest, timers[i]->deadline_);
    }
    backlog.count += timers.size() * due / looks;
  });
  return backlog;
}

}  // namespace tenure::embedded
