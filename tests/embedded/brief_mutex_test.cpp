#include "embedded/brief_mutex.h"

#include <gtest/gtest.h>

#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

namespace tenure::embedded {
namespace {

TEST(BriefMutex, CannotBeTakenTwice) {
  BriefMutex mutex;
  ASSERT_TRUE(mutex.try_lock());
  EXPECT_FALSE(mutex.try_lock());
  mutex.unlock();
  EXPECT_TRUE(mutex.try_lock());
}

TEST(BriefMutex, ExcludesAndWakesWaitersThatSpinOrSleep) {
  constexpr int thread_count = 6;
  constexpr int turns = 20'000;
  BriefMutex mutex;
  int total = 0;
  std::vector<std::jthread> threads(thread_count);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int turn = 0; turn < turns; ++turn) {
        const std::lock_guard lock(mutex);
        const int before = total;
        if (turn % 1000 == 0) std::this_thread::sleep_for(std::chrono::microseconds(200));
        total = before + 1;
      }
    });
  }
  threads.clear();
  EXPECT_EQ(total, thread_count * turns);
}

}  // namespace
}  // namespace tenure::embedded
