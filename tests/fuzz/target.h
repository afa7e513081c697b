#pragma once

// A fuzz target gives any bytes to a parser and checks what must hold whatever they are. libFuzzer
// drives the targets in long runs, and replay_test.cpp in short ones.

#include <tenure/error.h>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tenure::fuzz {

struct Target {
  // Throws, or crashes, if a property does not hold.
  void (*run)(std::string_view input);
  // Valid inputs to start from, and every input that once showed a fault.
  std::vector<std::string> (*seeds)();
};

Target addresses();
Target journal();
Target requests();
Target stored();
Target texts();

inline void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(std::string("it does not hold that ") + property);
}

// Whether the text can go to a terminal, or into one line of the protocol.
inline bool is_printable(std::string_view text) {
  return std::ranges::none_of(text, [](unsigned char c) { return c < 0x20 || c == 0x7f; });
}

// What `parse` returns, or nothing if it throws one of the Refusals with a printable message.
template <class... Refusals>
auto unless(auto parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error& error) {
    if (((dynamic_cast<const Refusals*>(&error) == nullptr) && ...)) throw;
    if (!is_printable(error.what())) throw;
    return std::nullopt;
  }
}

// Runs work that may fail with any of our errors.
void attempt(auto work) {
  try {
    work();
  } catch (const Error&) {
    return;
  }
}

// Separates the parts of a binary input.
inline constexpr char end_mark = '\xfe';

// Takes the first byte off the input; 0 if there is none.
inline unsigned take_byte(std::string_view& input) {
  if (input.empty()) return 0;
  const auto byte = static_cast<unsigned char>(input.front());
  input.remove_prefix(1);
  return byte;
}

// Takes what comes before the first `end` off the input, and that `end`.
inline std::string_view take_part(std::string_view& input, char end) {
  const std::string_view part = input.substr(0, input.find(end));
  input.remove_prefix(std::min(part.size() + 1, input.size()));
  return part;
}

}  // namespace tenure::fuzz
