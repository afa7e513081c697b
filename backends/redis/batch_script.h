#pragma once

#include <tenure/batch.h>
#include <tenure/reply.h>

#include <array>
#include <string>

#include "redis/client.h"

namespace tenure::redis {

// What a request to a Cluster node carries besides the batch.
struct Routing {
  // The script's KEYS. A standalone server needs none: it checks each key as the script uses it.
  std::span<const std::string_view> keys = {};
  // See Request::preface.
  const Words* preface = nullptr;
};

// Runs any batch atomically, in one round trip, through one Lua script.
//
// The script's arguments are a plan (see batch_plan.h) and the words that the plan's steps consume.
// It answers [0, reply...], or [n, answer] if the nth guard failed. An integer that Lua cannot hold
// comes as the status ":DIGITS".
class BatchScript {
 public:
  // What a batch may do. Each has its own header on the script, so that Redis refuses a batch
  // whole, and only when it must: reads run on a replica, and only growth needs free memory.
  using Access = CommandInfo::Effect;

  explicit BatchScript(Client& client);

  void run(const BatchView& batch, Access access, const Routing& routing, Replies& replies) const;

 private:
  struct Variant {
    std::string source;
    std::string digest;
  };

  Client& client_;
  std::array<Variant, 3> variants_;  // Indexed by Access.
};

inline Request::Effect effect_of(BatchScript::Access access) {
  return access == BatchScript::Access::reads ? Request::Effect::reads : Request::Effect::writes;
}

}  // namespace tenure::redis
