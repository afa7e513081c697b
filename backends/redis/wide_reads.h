#pragma once

#include <tenure/batch.h>

#include <atomic>

#include "redis/client.h"

namespace tenure::redis {

// Runs a read-only batch of many commands, or one that asks for many fields of a hash, between
// MULTI and EXEC, which is as atomic as the script and spares Lua's copies of a large reply. Reads
// do no harm, so the guards are tested afterwards, here. Not for a Cluster, where a slot may move
// while the reads are queued.
class WideReads {
 public:
  // Returns false if the script must run the batch: it is of another kind, or anything in it
  // failed.
  bool try_run(Client& client, const BatchView& batch, Replies& replies);

 private:
  std::atomic<bool> is_forbidden_ = false;  // The server does not let this user run transactions.
};

}  // namespace tenure::redis
