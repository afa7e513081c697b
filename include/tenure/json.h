#pragma once

#include <tenure/export.h>
#include <tenure/value.h>

#include <string>
#include <string_view>

namespace tenure {

struct JsonOptions {
  // Read tags such as {"$date": "2027-01-02"} as the values that they stand for. Otherwise every
  // JSON object is a dict, whatever its keys.
  bool typed = false;
};

// Compact JSON with sorted keys, from which from_json(text, {.typed = true}) gives an equal value.
// What JSON lacks is written with a tag. The text is valid UTF-8 without control characters, so it
// is safe to show in a terminal. Throws TypeError if the value holds a live container, and
// LimitExceeded if copies of containers in it repeat over 20 million elements.
TENURE_API std::string to_json(const Value& value);

// Reads one JSON document in UTF-8, with or without a byte order mark. A number that neither a
// 64-bit integer nor a double holds becomes a Decimal. Throws InvalidArgument, with the line and
// column, for bad syntax, a bad tag or a repeated key, and LimitExceeded past 512 levels.
TENURE_API Value from_json(std::string_view text, const JsonOptions& options = {});

}  // namespace tenure
