#pragma once

// From a live container in a Value to its node. This is all that graph/ knows of handles, and
// handles/handle.cpp defines it.

#include "graph/reader.h"

namespace tenure::engine {

// The container that a live value denotes. Throws ObjectGone, TypeError, or InvalidArgument if it
// is in another namespace.
Node& resolve_live(Reader& reader, const detail::Live& live);
// Queues the reads that resolve_live will need.
void want_live(Reader& reader, const detail::Live& live);

[[noreturn]] void throw_gone(const Space& space, std::string_view name);

}  // namespace tenure::engine
