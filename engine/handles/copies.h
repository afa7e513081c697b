#pragma once

// A whole container as a plain value, at one instant. One batch reads it if that keeps the store
// busy only briefly; a larger one is read in pages, in a transaction.

#include "handles/handle.h"

namespace tenure::engine {

// Whether elements that were stored through tenure::ref are read with that mark.
enum class Marks : uint8_t { keep, drop };

// These throw LimitExceeded past max_tree_elements.
// Nested containers stay live.
Value copy_one_level(Handle& handle, Type type, Marks marks);
Value copy_all_levels(Handle& handle, Type type);
// A dict's keys, sorted.
Array copy_keys(Handle& handle);

}  // namespace tenure::engine
