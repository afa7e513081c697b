#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace tenure {

// The number that all of `text` spells in decimal, if it fits. No space or plus sign is allowed.
template <class Number>
inline std::optional<Number> parse_number(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

}  // namespace tenure
