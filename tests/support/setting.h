#pragma once

#include <cstdlib>
#include <string>

namespace tenure::test {

// The number in an environment variable, or `otherwise` if that is not set.
template <class Number>
Number setting(const char* variable, Number otherwise) {
  const char* text = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets these.
  return text != nullptr ? static_cast<Number>(std::stoull(text)) : otherwise;
}

}  // namespace tenure::test
