#pragma once

#include "embedded/commands/call.h"
#include "embedded/values/members.h"

namespace tenure::embedded {

// The ranks of the members between two bounds, in the sorted set at a key of the call. The bounds
// are checked before the key's type. A score bound is `1.5` or `(1.5`; a name's is `[a`, `(a`, `-`,
// `+`.
Range ranks_by_score(const Call& call, std::string_view min, std::string_view max, size_t key = 0);
Range ranks_by_name(const Call& call, std::string_view min, std::string_view max, size_t key = 0);

}  // namespace tenure::embedded
