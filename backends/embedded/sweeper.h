#pragma once

#include <sys/types.h>
#include <tenure/store.h>

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "embedded/keyspace.h"

namespace tenure::embedded {

// The thread that takes expiry steps. It starts when there is first something to wait for, and
// sleeps until the next deadline, so an idle store costs nothing.
class Sweeper {
 public:
  // Both references must outlive the Sweeper.
  Sweeper(const StoreSettings& settings, Keyspace& keyspace, std::function<ExpiryStep()> step)
      : settings_(settings), keyspace_(keyspace), step_(std::move(step)) {}
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  ~Sweeper();

  // Sees that a step is taken once this time has come. Thread-safe.
  void expect(int64_t deadline) {
    if (deadline < due_at_.load()) bring_forward(deadline);
  }

 private:
  // A forked child has a copy of this without the thread, and would hang if it used or freed it.
  struct Worker {
    std::mutex mutex;
    std::condition_variable_any changed;
    std::jthread thread;
  };

  bool is_inherited() const;
  void bring_forward(int64_t deadline);
  void run(const std::stop_token& stop);
  void wait_until_due(const std::stop_token& stop);

  const StoreSettings& settings_;
  Keyspace& keyspace_;
  std::function<ExpiryStep()> step_;
  std::atomic<int64_t> due_at_ = never;  // Changed under the worker's mutex.
  std::atomic<pid_t> started_by_ = 0;    // Likewise. Zero until the thread starts.
  std::unique_ptr<Worker> worker_ = std::make_unique<Worker>();
};

}  // namespace tenure::embedded
