#pragma once

#include <tenure/value.h>

#include <cstddef>
#include <string_view>

namespace tenure::engine {

class Measure;
class Space;

inline constexpr size_t max_name_bytes = 1024;
// A container with a lifetime of its own is at level 1.
inline constexpr int max_depth = Value::max_depth;
// In one assignment or snapshot, where a shared child counts each time that it appears.
inline constexpr size_t max_tree_elements = 20'000'000;
// In any other write, which is a single batch.
inline constexpr size_t max_write_elements = 1'000'000;

// Throws LimitExceeded for too long a scalar, or for more elements than `limit`.
void check_limits(const Space& space, std::string_view name, const Measure& measure, size_t limit);

// These throw LimitExceeded. `subject` is the object, as a message names it.
[[noreturn]] void throw_too_deep(std::string_view subject);
[[noreturn]] void throw_too_many(std::string_view subject, size_t limit);

}  // namespace tenure::engine
