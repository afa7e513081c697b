#pragma once

#include "layout/space.h"

#include <stop_token>

namespace tenure::engine {

// Reclaims all that is due in a namespace, then scans it for what the reclaimer cannot find:
// whatever a lost write or a hand has left behind. Returns how many keys and referrer entries it
// removed.
size_t collect_garbage(const Space& space, const std::stop_token& stop = {});

}  // namespace tenure::engine
