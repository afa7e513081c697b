#pragma once

// All that the command prints goes through here, so that no text can drive the user's terminal.

#include <tenure/value.h>

#include <string_view>

namespace tenure::cli {

// One line of standard output each.
void print_line(std::string_view text);
void print_json(const Value& plain);

// One line of standard error.
void print_message(std::string_view text);

}  // namespace tenure::cli
