#pragma once

#include <atomic>

namespace tenure::embedded {

// Where a server needs a batch to run differently from Store::execute.
struct BatchRules {
  // A command that fails does not end the batch, as in EXEC.
  bool runs_past_errors = false;
  // If this is true once the keys are locked, the first guard fails. There must be one.
  const std::atomic<bool>* abandoned = nullptr;
  // With sync=always, the caller calls Database::sync() before it reports the write as done.
  bool caller_syncs = false;
};

}  // namespace tenure::embedded
