#pragma once

// Stored elements as plain values.

#include "graph/reader.h"

#include <tenure/value.h>

#include <absl/functional/function_ref.h>

#include <span>
#include <vector>

namespace tenure::engine {

// decode_scalar, with the object named in its Corruption.
Value decode_stored(const Space& space, std::string_view object, std::string_view text);

// A plain container from elements as layout/elements.h reads them.
Value assemble(Type type, std::span<const Reply> texts,
               absl::FunctionRef<Value(std::string_view)> decode);

// Plain copies of all levels. They throw LimitExceeded past the limits on depth and elements.
Value snapshot_of(Reader& reader, Node& container);
std::vector<Value> snapshot_slots(Reader& reader, const Node& holder, std::span<const Reply> slots);
// For a slot that is about to be released: it also reads what that needs.
Value snapshot_leaving_slot(Reader& reader, const Node& holder, const Reply& slot);

}  // namespace tenure::engine
