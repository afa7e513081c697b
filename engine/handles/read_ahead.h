#pragma once

// Transactions on a container that make their first reads in the round trip that resolves the
// handle. The first attempt trusts the handle's binding for that, under its guards. Later ones
// resolve the handle first.

#include "handles/handle.h"

#include <absl/functional/function_ref.h>

#include <string_view>

namespace tenure::engine {

// As Handle::transact. `ask` queues reads, given the container's name, and `body` has the replies.
void transact_after(Handle& handle, Type type,
                    absl::FunctionRef<void(Transaction&, std::string_view name)> ask,
                    absl::FunctionRef<void(Transaction&, Node&)> body);

// One slot of a list or dict.
struct SlotQuery {
  // Whether a nested container's contents are needed, as for a pop.
  enum class Contents : uint8_t { unneeded, needed };

  Type type;
  std::string_view where;       // The index or the stored key.
  const Reply* seen = nullptr;  // What it held a moment ago, if that is known.
  Contents contents = Contents::unneeded;
};

// `body` gets the slot, or nil. It relies on that slot alone, so changes to others do not conflict.
void transact_on_slot(Handle& handle, const SlotQuery& query,
                      absl::FunctionRef<void(Transaction&, Node&, const Reply& slot)> body);

}  // namespace tenure::engine
