#include "embedded/sweeper.h"

namespace tenure::embedded {
namespace {

// How late the sweeper may be when the system clock is set forward.
constexpr Millis longest_sleep{1000};

}  // namespace

void Sweeper::bring_forward(int64_t deadline) {
  // The write that set the deadline has succeeded, even if no thread can be started.
  report_failure_of(settings_, [&] {
    const std::lock_guard lock(mutex_);
    if (!thread_.joinable()) {
      thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
    }
    due_at_ = std::min(due_at_.load(), deadline);
    changed_.notify_one();
  });
}

void Sweeper::run(const std::stop_token& stop) {
  // Nothing is known about the pace of an injected clock.
  const Millis longest = settings_.clock ? settings_.expiry_interval : longest_sleep;
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return due_at_ != never; }) && !stop.stop_requested()) {
    const int64_t due_at = due_at_;
    if (const int64_t now = keyspace_.now(); now < due_at) {
      const Millis sleep(std::min(due_at, now + longest.count()) - now);
      changed_.wait_for(lock, stop, sleep, [&] { return due_at_ < due_at; });
      continue;
    }
    due_at_ = never;
    lock.unlock();
    sweep(stop);
    const int64_t next = keyspace_.earliest_deadline();
    lock.lock();
    due_at_ = std::min(due_at_.load(), next);
    changed_.wait_for(lock, stop, settings_.expiry_interval, [] { return false; });
  }
}

void Sweeper::sweep(const std::stop_token& stop) {
  report_failure_of(settings_, [&] {
    while (!stop.stop_requested() && step_().more_due) std::this_thread::yield();
  });
}

void report_failure_of(const StoreSettings& settings, absl::FunctionRef<void()> work) {
  try {
    work();
  } catch (const Error& error) {
    if (settings.on_background_error) settings.on_background_error(error);
  } catch (const std::exception& error) {
    if (settings.on_background_error) {
      settings.on_background_error(Error(std::string("expiry failed: ") + error.what()));
    }
  }
}

}  // namespace tenure::embedded
