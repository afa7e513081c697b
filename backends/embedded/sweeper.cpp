#include "embedded/sweeper.h"

#include <unistd.h>

#include <tuple>

#include "embedded/report_failure.h"

namespace tenure::embedded {
namespace {

// How late the sweeper may be when the system clock is set forward.
constexpr Millis longest_sleep{1000};

}  // namespace

Sweeper::~Sweeper() {
  if (is_inherited()) {
    std::ignore = worker_.release();
  } else {
    worker_->thread = {};  // It uses worker_ until it ends.
  }
}

bool Sweeper::is_inherited() const {
  const pid_t starter = started_by_;
  return starter != 0 && starter != ::getpid();
}

void Sweeper::bring_forward(int64_t deadline) {
  if (is_inherited()) return;
  // The write that set the deadline has succeeded, even if no thread can be started.
  report_failure_of(settings_, [&] {
    const std::lock_guard lock(worker_->mutex);
    if (started_by_ == 0) {
      worker_->thread = std::jthread([this](const std::stop_token& stop) { run(stop); });
      started_by_ = ::getpid();
    }
    due_at_ = std::min(due_at_.load(), deadline);
    worker_->changed.notify_one();
  });
}

void Sweeper::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    report_failure_of(settings_, [&] {
      wait_until_due(stop);
      while (!stop.stop_requested() && step_().more_due) std::this_thread::yield();
    });
    expect(keyspace_.garbage().empty() ? keyspace_.earliest_deadline() : no_deadline);
    std::unique_lock lock(worker_->mutex);
    worker_->changed.wait_for(lock, stop, settings_.expiry_interval, [] { return false; });
  }
}

void Sweeper::wait_until_due(const std::stop_token& stop) {
  // Nothing is known about the pace of an injected clock.
  const Millis longest = settings_.clock ? settings_.expiry_interval : longest_sleep;
  std::unique_lock lock(worker_->mutex);
  while (worker_->changed.wait(lock, stop, [&] { return due_at_ != never; }) &&
         !stop.stop_requested()) {
    const int64_t due_at = due_at_;
    const int64_t now = keyspace_.now();
    if (due_at <= now) break;
    const Millis sleep(std::min(due_at, now + longest.count()) - now);
    worker_->changed.wait_for(lock, stop, sleep, [&] { return due_at_ < due_at; });
  }
  // From here on, a deadline is either seen by the sweep or brings this forward again.
  due_at_ = never;
}

}  // namespace tenure::embedded
