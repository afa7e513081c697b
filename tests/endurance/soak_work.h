#pragma once

#include <tenure/tenure.h>

#include <atomic>
#include <thread>

namespace tenure::test {

// A service's day, in visits: each makes short-lived trees, queues a job, and takes locks and a
// lease. Most names are never used again, and all that a visit makes expires or is consumed.
class SoakWork {
 public:
  // Starts a thread that consumes the jobs. Each visit's objects last for `lifetime`.
  SoakWork(const Namespace& ns, Millis lifetime);

  void visit(int64_t number);

  // Stops the consumer and erases the queues. All else is left to expire.
  void close();

  bool all_jobs_are_done() const { return done_ == queued_; }
  // The visits that were held up until one of their own objects had expired.
  int64_t overtaken() const { return overtaken_; }

 private:
  void make_trees(int64_t number) const;
  void coordinate(int64_t number) const;
  void consume(const std::stop_token& stop);

  const Namespace ns_;
  const Millis lifetime_;
  const Value attachment_;
  const List todo_;
  const List doing_;
  int64_t queued_ = 0;
  int64_t overtaken_ = 0;
  std::atomic<int64_t> done_ = 0;
  std::jthread consumer_;
};

}  // namespace tenure::test
