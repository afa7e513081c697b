#pragma once

#include "embedded/commands/call.h"

namespace tenure::embedded {

inline constexpr const char* not_a_float = "ERR value is not a valid float";

// What strtod accepts is what Redis accepts, whatever the program's locale. It sets errno.
std::optional<double> read_double(std::string_view text);

// These are stricter: they fail on empty text, a leading space, or a number out of range.
double parse_score(std::string_view text, const char* error = not_a_float);
long double parse_long_double(std::string_view text, const char* error = not_a_float);

// The sum as INCRBYFLOAT stores it, lasting as long as the transaction. Fails unless it is finite.
std::string_view text_of_sum(const Call& call, long double a, long double b);

}  // namespace tenure::embedded
