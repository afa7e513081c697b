#pragma once

#include <tenure/batch.h>

#include <string_view>

namespace tenure::engine {

// Expects a field to be as it was read. What was read does not tell an empty field from an absent
// one, and a guard that could never hold would have its operation try again and again.
inline Expectation as_found(std::string_view text) {
  return text.empty() ? expect::equals_or_absent(text) : expect::equals(text);
}

}  // namespace tenure::engine
