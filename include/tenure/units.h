#pragma once

#include <tenure/clock.h>
#include <tenure/export.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace tenure {

// Reads a duration as people type it: "250ms", "90s", "1h30m", "1.5 h", "7d". A number without a
// unit, other than 0, is ambiguous. Throws InvalidArgument.
TENURE_API Millis parse_duration(std::string_view text);

// Writes a duration so that parse_duration reads it back: "1h30m".
TENURE_API std::string format_duration(Millis duration);

// Reads a number of bytes: "4096", "512MB" (powers of 1,000), "2 GiB" (powers of 1,024). Throws
// InvalidArgument.
TENURE_API uint64_t parse_size(std::string_view text);

}  // namespace tenure
