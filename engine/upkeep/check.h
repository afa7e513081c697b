#pragma once

#include "names/domain_scan.h"

#include <tenure/domain.h>

#include <vector>

namespace tenure::engine {

// What is wrong in the namespaces, in their order.
std::vector<Problem> find_problems(const Spaces& spaces);

}  // namespace tenure::engine
