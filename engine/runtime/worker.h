#pragma once

#include <tenure/store.h>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace tenure::engine {

using SteadyClock = std::chrono::steady_clock;
using SteadyTime = SteadyClock::time_point;

// `span` from now, where a span too long to add counts as a century.
SteadyTime steady_after(Millis span);
// The time left until `end`, rounded up, and never negative.
Millis time_until(SteadyTime end);

// A background thread that calls `step`, which returns when it wants the next call. It takes no
// signals. The destructor waits for a step in progress.
class Worker {
 public:
  Worker(SteadyTime first, std::function<SteadyTime()> step);
  ~Worker();

  // Brings the next call forward to `time`, unless it is sooner already.
  void call_by(SteadyTime time);

 private:
  void run();

  const std::function<SteadyTime()> step_;
  std::mutex mutex_;
  std::condition_variable changed_;
  SteadyTime next_;        // Guarded by mutex_.
  bool stopping_ = false;  // Guarded by mutex_.
  std::thread thread_;
};

// Runs `work` for a caller that cannot throw, handing a failure to the store's callback. Returns
// whether it succeeded.
bool run_reporting(const Store& store, const std::function<void()>& work) noexcept;

}  // namespace tenure::engine
