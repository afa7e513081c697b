#pragma once

#include <cstdint>
#include <string>

// What the writer program does in each numbered step, and so what the kill test expects.
namespace tenure::test::steps {

// A step overwrites one of this many keys, and the field of the same name in a hash.
constexpr int64_t slots = 300;
// A step pushes its number onto a list, which every so many steps is deleted first.
constexpr int64_t list_period = 700;

inline std::string slot(int64_t step) { return "slot" + std::to_string(step % slots); }

// Now and then larger than a new store's segments.
inline std::string value(int64_t step) {
  const int64_t size = step % 997 == 0 ? 400'000 : step * 37 % 3000;
  return std::to_string(step) + std::string(size, static_cast<char>('a' + (step % 26)));
}

}  // namespace tenure::test::steps
