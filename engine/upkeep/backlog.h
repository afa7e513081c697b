#pragma once

#include "layout/space.h"

#include <tenure/domain.h>

namespace tenure::engine {

// Adds what is due in one namespace to `stats`, in one round trip.
void add_backlog(const Space& space, TimePoint now, DomainStats& stats);

}  // namespace tenure::engine
