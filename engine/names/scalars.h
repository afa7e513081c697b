#pragma once

// Writes to a named scalar in one round trip. Each guesses that the name is absent or has the
// policy that it would get anyway, and learns the truth from a guard if not. On a store in this
// process the first guess may instead be that it is there.

#include "layout/space.h"

#include <tenure/value.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tenure::engine {

// These say false or none if the name holds, or is to hold, more than a plain scalar: a container,
// an alias or a lease is involved. They have written nothing then.

bool try_set_scalar(const Space& space, std::string_view name, std::string_view text,
                    const std::optional<Policy>& policy);

// For one or more distinct names, atomically. It reads their heads first, so it takes two round
// trips, and also says false if one of them changes in between or is held.
bool try_set_scalars(const Space& space, std::span<const std::pair<std::string, Value>> entries,
                     const std::optional<Policy>& policy);

std::optional<int64_t> try_increment(const Space& space, std::string_view name, int64_t by,
                                     const std::optional<Policy>& policy);

// Whether there was a scalar to erase.
std::optional<bool> try_erase_scalar(const Space& space, std::string_view name);

}  // namespace tenure::engine
