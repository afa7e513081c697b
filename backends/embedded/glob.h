#pragma once

#include <string_view>

namespace tenure::embedded {

// Matches as Redis does: `*`, `?`, `[a-z]`, `[^a]` and `\` to escape. O(pattern * text).
bool matches_glob(std::string_view pattern, std::string_view text);

}  // namespace tenure::embedded
