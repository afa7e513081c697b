#pragma once

// What the engine tells objects apart by: list, dict, set or scalar. A scalar's own type is in its
// value, so replacing one scalar by another changes no record's head and no handle.

#include <tenure/value.h>

#include <optional>

namespace tenure::engine {

// The type of every scalar object.
inline constexpr Type any_scalar = Type::null;
// For a call that works on containers and scalars alike.
inline constexpr std::optional<Type> any_type = std::nullopt;

}  // namespace tenure::engine
