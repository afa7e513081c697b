#include "output.h"

#include <tenure/json.h>

#include <iostream>

namespace tenure::cli {
namespace {

bool is_control(uint8_t byte) { return byte < 0x20 || byte == 0x7f; }

// Replaces each control character by '?', and in text that is not UTF-8 each byte beyond ASCII.
std::string printable(std::string_view text) {
  const bool is_utf8 = to_json(text).starts_with('"');
  std::string shown;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    const bool is_wide_control =
        is_utf8 && byte == 0xc2 && static_cast<uint8_t>(text[i + 1]) < 0xa0;
    shown += is_control(byte) || is_wide_control || (byte >= 0x80 && !is_utf8) ? '?' : text[i];
    if (is_wide_control) ++i;
  }
  return shown;
}

}  // namespace

void print_line(std::string_view text) { std::cout << printable(text) << '\n'; }

void print_json(const Value& plain) { std::cout << to_json(plain) << '\n'; }

void print_message(std::string_view text) { std::cerr << "tenure: " + printable(text) + '\n'; }

}  // namespace tenure::cli
