#pragma once

// What the JSON reader and writer must agree on: the tags, and which type a number has.

#include <tenure/value.h>

#include <string>
#include <string_view>

namespace tenure::engine {

// The tag of a dict that a JSON object cannot stand for. Its content is a list of [key, value].
inline constexpr std::string_view dict_tag = "$dict";

// The key of the one-entry object that stands for a value of this type: "$date".
std::string_view tag_of(Type type);
bool is_tag(std::string_view key);

// The value that {tag: content} stands for. Throws InvalidArgument or TypeError.
Value untag(std::string_view tag, Value content);

// The shortest JSON number that read_number turns into this finite double.
std::string write_real(double number);

// A JSON number as an integer, else as a double that write_real gives the same number for, else as
// a Decimal.
Value read_number(std::string_view text);

}  // namespace tenure::engine
