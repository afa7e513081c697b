#pragma once

#include "layout/space.h"

#include <span>
#include <string>

namespace tenure::engine {

// Erases these names, referred to or not. With a `mark`, it stops and returns false once that is no
// longer in the namespace's record, which means that the names belong to a later namespace.
bool erase_names(const Space& space, std::span<const std::string> names,
                 std::string_view mark = {});

}  // namespace tenure::engine
