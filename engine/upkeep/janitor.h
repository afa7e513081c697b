#pragma once

#include "runtime/worker.h"

#include <tenure/domain.h>

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace tenure::engine {

// Takes reclaiming steps through a domain's namespaces in turn, on request and in the background.
class Janitor {
 public:
  Janitor(std::shared_ptr<Store> store, std::string domain, std::optional<Lifetime> gc_interval);
  ~Janitor();

  struct Step {
    size_t removed = 0;
    size_t spent = 0;       // Of the limit.
    bool has_work = false;  // A namespace has more that is due.
    bool started_round = false;
    bool finished_round = false;
  };

  // Resumes where the last step stopped, and looks at no more than `most_namespaces`.
  Step step(size_t limit, size_t most_namespaces);

 private:
  SteadyTime reclaim_in_background();
  void collect_in_background();

  const std::shared_ptr<Store> store_;
  const std::string domain_;
  std::mutex mutex_;
  std::vector<std::string> unvisited_;  // In this round. Guarded by mutex_.
  bool round_left_work_ = false;        // Guarded by mutex_.
  Millis pause_;                        // Used by reclaimer_'s thread.
  std::stop_source closing_;
  std::optional<Worker> reclaimer_;
  std::optional<Worker> collector_;
};

}  // namespace tenure::engine
