#pragma once

// Each limit, through each way in.

#include <vector>

#include "limits/trial.h"

namespace tenure::test {

inline constexpr size_t most_in_a_tree = 20'000'000;
inline constexpr size_t most_in_a_write = 1'000'000;
inline constexpr size_t most_in_a_scalar = size_t{256} << 20U;

// [0, 1, ... count - 1], the same as a set, and as a dict of each to itself.
Array counting_list(size_t count);
ValueSet counting_set(size_t count);
Map counting_dict(size_t count);
// `levels` lists that each hold the next one `copies` times.
Value tower(int levels, size_t copies);

// Those whose input is quick to make, because it shares its parts.
std::vector<Refusal> quick_refusals();
// Those with millions of distinct elements.
std::vector<Refusal> full_size_refusals();
std::vector<CommandRefusal> command_refusals();

}  // namespace tenure::test
