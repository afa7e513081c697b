#pragma once

// Numbers as text, in no locale.

#include <array>
#include <charconv>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace tenure::engine {

// The shortest text that reads back as the same number, in the std::chars_format if one is given.
template <class Number, class... Format>
std::string number_text(Number number, Format... format) {
  std::array<char, 32> text;
  char* end = std::to_chars(text.data(), text.data() + text.size(), number, format...).ptr;
  return {text.data(), end};
}

// None unless all of the text is a number in Number's range.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const char* begin = std::to_address(text.begin());
  const char* end = begin + text.size();
  const auto [stop, error] = std::from_chars(begin, end, number);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

}  // namespace tenure::engine
