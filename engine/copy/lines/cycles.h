#pragma once

// Finds a cycle among an import's references, in linear time and bounded memory.
//
// Only a container that holds others can be in one. `waiting` counts, for each, its slots that hold
// such a container. One that waits for none is in no cycle, and its referrers stop waiting for it.
// Whatever waits in the end leads to a cycle. `ready` is the set of those to look at.

#include "copy/lines/notes.h"
#include "layout/space.h"

#include <absl/functional/function_ref.h>

#include <optional>

namespace tenure::engine::lines {

// For each slot whose target holds containers itself.
void note_nesting(Batch& batch, const NoteKeys& notes, std::string_view holder,
                  std::string_view target);

// Once all referrers are counted. Returns the line of a container that leads to a cycle, if any.
std::optional<int64_t> find_cycle(const Space& space, absl::FunctionRef<void()> on_step);

}  // namespace tenure::engine::lines
