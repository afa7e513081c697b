#include "embedded/timer_wheel.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace tenure::embedded {
namespace {

// A wheel and a sorted set that are told the same things.
class WheelTest : public ::testing::Test {
 protected:
  void schedule(Timer& timer, int64_t deadline) {
    model.erase({timer.deadline(), &timer});
    if (deadline != no_deadline) model.emplace(deadline, &timer);
    wheel.schedule(timer, deadline, now);
  }

  // Takes up to `limit` due timers, on so small a budget that cascades are always interrupted.
  void expire_at(int64_t time, size_t limit = SIZE_MAX) {
    now = time;
    size_t due = 0;
    for (auto next = model.begin(); next != model.end() && next->first <= now; ++next) ++due;
    const TimerWheel::Backlog backlog = wheel.backlog(now, SIZE_MAX);
    ASSERT_EQ(backlog.count, due);
    ASSERT_EQ(backlog.oldest, due == 0 ? never : model.begin()->first);
    if (!model.empty()) {
      ASSERT_LE(wheel.earliest(), model.begin()->first);
    }
    size_t taken = 0;
    while (taken < limit) {
      size_t budget = 2;
      Timer* timer = wheel.find_due(now, budget);
      if (timer == nullptr && budget > 0) break;
      if (timer == nullptr) continue;
      ASSERT_LE(timer->deadline(), now);
      ASSERT_TRUE(model.contains({timer->deadline(), timer}));
      schedule(*timer, no_deadline);
      ++taken;
    }
    ASSERT_EQ(taken, std::min(due, limit));
  }

  TimerWheel wheel;
  std::set<std::pair<int64_t, Timer*>> model;
  std::vector<Timer> timers{1000};
  int64_t now = 0;
};

TEST_F(WheelTest, FiresExactlyOnTimeAroundEveryLevelBoundary) {
  for (const int64_t start : {int64_t{0}, int64_t{63}, int64_t{-5}, int64_t{1'800'000'000'123}}) {
    now = start;
    size_t used = 0;
    for (int bit = 2; bit < 63; ++bit) {
      const int64_t span = int64_t{1} << bit;
      for (const int64_t offset : {-1, 0, 1}) {
        schedule(timers[used++], start + span + offset);
        schedule(timers[used++], (start | (span - 1)) + 1 + offset);
      }
    }
    schedule(timers[used], never);
    while (!model.empty()) {
      const int64_t next = model.begin()->first;
      ASSERT_NO_FATAL_FAILURE(expire_at(next - 1));
      ASSERT_NO_FATAL_FAILURE(expire_at(next));
    }
  }
}

TEST_F(WheelTest, AgreesWithASortedSetAsTimeJumpsBothWays) {
  std::mt19937_64 random(1);
  const auto span = [&] { return static_cast<int64_t>(random() >> (18 + (random() % 46))); };
  for (int step = 0; step < 60'000; ++step) {
    Timer& timer = timers[random() % timers.size()];
    const uint64_t choice = random() % 100;
    if (choice < 80) {
      schedule(timer, now + span());
    } else if (choice < 90) {
      schedule(timer, no_deadline);
    } else {
      const int64_t time = choice < 97 ? now + span() : now - span();
      ASSERT_NO_FATAL_FAILURE(expire_at(time, choice % 2 == 0 ? SIZE_MAX : 3)) << "step " << step;
    }
  }
}

TEST_F(WheelTest, ACascadeKeepsToItsBudget) {
  for (size_t i = 0; i < timers.size(); ++i) schedule(timers[i], 8192 + static_cast<int64_t>(i));
  size_t calls = 0;
  for (Timer* found = nullptr; found == nullptr; ++calls) {
    size_t budget = 10;
    found = wheel.find_due(8192, budget);
  }
  EXPECT_EQ(calls, 100);
}

TEST_F(WheelTest, ALargeBacklogIsEstimatedFromASample) {
  std::mt19937_64 random(1);
  for (Timer& timer : timers) schedule(timer, 8192);
  schedule(timers[500], 70);
  EXPECT_EQ(wheel.backlog(8192, 10).count, timers.size());
  EXPECT_EQ(wheel.backlog(8192, 10).oldest, 70);

  // These stay in their bucket, so only a look tells them from those that are due.
  size_t postponed = 0;
  for (Timer& timer : timers) {
    if (random() % 4 != 0) continue;
    schedule(timer, 1'000'000);
    ++postponed;
  }
  const auto due = static_cast<double>(timers.size() - postponed);
  EXPECT_NEAR(static_cast<double>(wheel.backlog(8192, 200).count), due, due / 10);
}

TEST_F(WheelTest, AJumpOfYearsMovesNoTimerThatIsNotNear) {
  constexpr int64_t year = 365LL * 24 * 3600 * 1000;
  for (Timer& timer : timers) schedule(timer, 50 * year);
  size_t budget = 1;
  EXPECT_EQ(wheel.find_due(49 * year, budget), nullptr);
  EXPECT_EQ(budget, 1);
}

}  // namespace
}  // namespace tenure::embedded
