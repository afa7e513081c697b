#pragma once

// For reading the arguments of the commands that the server runs itself.

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <span>
#include <string>

#include "embedded/commands/call.h"

namespace tenure::server {

// A request's words after the command's name.
using Args = std::span<const std::string_view>;

using embedded::fail;

// Whether they are the same but for case.
inline bool is_word(std::string_view arg, std::string_view word) {
  return absl::EqualsIgnoreCase({arg.data(), arg.size()}, {word.data(), word.size()});
}

// Fails with `error` unless Redis would take it for an integer.
inline int64_t integer_of(std::string_view arg, const char* error = embedded::not_an_integer) {
  const std::optional<int64_t> number = embedded::parse_integer(arg);
  if (!number) fail(error);
  return *number;
}

inline std::string lower_case(std::string_view text) {
  return absl::AsciiStrToLower({text.data(), text.size()});
}

inline std::string upper_case(std::string_view text) {
  return absl::AsciiStrToUpper({text.data(), text.size()});
}

}  // namespace tenure::server
