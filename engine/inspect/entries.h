#pragma once

#include "layout/space.h"

#include <tenure/inspect.h>

namespace tenure::engine {

// As Inspector::describe_entries.
void describe_entries(const Space& space, const Description& container, size_t limit,
                      const InspectOptions& options, const Inspector::Visit& visit);

}  // namespace tenure::engine
