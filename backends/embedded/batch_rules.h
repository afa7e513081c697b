#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace tenure::embedded {

// Where a server needs a batch to run differently from Store::execute.
struct BatchRules {
  // A command that fails does not end the batch, as in EXEC.
  bool runs_past_errors = false;
  // If this is true once the keys are locked, the first guard fails. There must be one.
  const std::atomic<bool>* abandoned = nullptr;
  // With sync=always, the caller calls Database::sync() before it reports the write as done.
  bool caller_syncs = false;
  // A short request can ask for one value many times. With replies of more than this, the next
  // command, or the next value of an MGET or HMGET, throws LimitExceeded and nothing changes.
  size_t most_reply_bytes = SIZE_MAX;
};

}  // namespace tenure::embedded
