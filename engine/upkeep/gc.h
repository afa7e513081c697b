#pragma once

#include "names/domain_scan.h"

#include <stop_token>

namespace tenure::engine {

// Reclaims all that is due in the namespaces, then scans them for what the reclaimer cannot find:
// whatever a lost write or a hand has left behind. Returns how many keys and referrer entries it
// removed. If damage stops the reclaiming of one, it throws Corruption once the others are done.
size_t collect_garbage(const Spaces& spaces, const std::stop_token& stop = {});

}  // namespace tenure::engine
