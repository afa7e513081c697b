#pragma once

// Joining and splitting the text of keys, records and messages.

#include "values/number_text.h"

#include <absl/strings/str_cat.h>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tenure::engine {

// Older abseil has a string_view of its own, which the standard one does not convert to.
inline absl::string_view piece(std::string_view text) { return {text.data(), text.size()}; }
template <std::integral T>
T piece(T number) {
  return number;
}

template <class... Parts>
std::string cat(const Parts&... parts) {
  return absl::StrCat(piece(parts)...);
}

// Removes and returns what comes before the first `separator`, or all of `text` if it has none.
inline std::string_view take_until(std::string_view& text, char separator) {
  const size_t end = text.find(separator);
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  return taken;
}

inline std::optional<int64_t> to_integer(std::string_view text) {
  return parse_number<int64_t>(text);
}

}  // namespace tenure::engine
