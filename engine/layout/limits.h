#pragma once

#include <tenure/value.h>

#include <cstddef>

namespace tenure::engine {

inline constexpr size_t max_name_bytes = 1024;
// A container with a lifetime of its own is at level 1.
inline constexpr int max_depth = Value::max_depth;
// In one assignment or snapshot, where a shared child counts each time that it appears.
inline constexpr size_t max_tree_elements = 20'000'000;
// In any other write, which is a single batch.
inline constexpr size_t max_write_elements = 1'000'000;

// These throw LimitExceeded. `subject` is the object, as a message names it.
[[noreturn]] void throw_too_deep(std::string_view subject);
[[noreturn]] void throw_too_many(std::string_view subject, size_t limit);

}  // namespace tenure::engine
