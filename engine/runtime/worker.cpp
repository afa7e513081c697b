#include "runtime/worker.h"

#include "runtime/background.h"

#include <pthread.h>

#include <algorithm>
#include <csignal>

namespace tenure::engine {
namespace {

// A thread inherits the signal mask of the one that starts it.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_;
};

}  // namespace

SteadyTime steady_after(Millis span) {
  return SteadyClock::now() + std::clamp(span, Millis(0), Lifetime::longest);
}

Millis time_until(SteadyTime end) {
  return std::max(Millis(0), std::chrono::ceil<Millis>(end - SteadyClock::now()));
}

Worker::Worker(SteadyTime first, std::function<SteadyTime()> step)
    : step_(std::move(step)), next_(first) {
  const SignalsBlocked blocked;
  thread_ = std::thread(&Worker::run, this);
}

Worker::~Worker() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Worker::call_by(SteadyTime time) {
  const std::lock_guard lock(mutex_);
  if (time >= next_) return;
  next_ = time;
  changed_.notify_one();
}

void Worker::run() {
  const BackgroundWork background;
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (const SteadyTime next = next_; SteadyClock::now() < next) {
      changed_.wait_until(lock, next);
      continue;
    }
    next_ = steady_after(Lifetime::longest);
    lock.unlock();
    const SteadyTime wanted = step_();
    lock.lock();
    next_ = std::min(next_, wanted);
  }
}

bool run_reporting(const Store& store, const std::function<void()>& work) noexcept {
  const ErrorCallback& report = store.settings().on_background_error;
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (report) report(error);
  } catch (const std::exception& error) {
    if (report) report(Error(error.what()));
  }
  return false;
}

}  // namespace tenure::engine
