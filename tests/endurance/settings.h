#pragma once

#include <cstdlib>
#include <string>

namespace tenure::test {

// The number in an environment variable, or `otherwise` if that is not set.
inline int setting(const char* variable, int otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::stoi(text) : otherwise;
}

}  // namespace tenure::test
