#pragma once

#include "layout/space.h"

#include <tenure/domain.h>

#include <vector>

namespace tenure::engine {

// Adds what is wrong in one namespace to `problems`.
void check_namespace(const Space& space, std::vector<Problem>& problems);

}  // namespace tenure::engine
