#include "characters.h"

#include <tenure/printable.h>

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <initializer_list>

namespace tenure {
namespace engine {
namespace {

// As many bytes as the first one announces.
std::string_view first_character(std::string_view text) {
  return text.substr(0, std::max(std::countl_one(static_cast<uint8_t>(text.front())), 1));
}

uint32_t code_point(std::string_view character) {
  uint32_t code = static_cast<uint8_t>(character.front()) & (0xffU >> character.size());
  for (const char byte : character.substr(1)) code = (code << 6U) | (byte & 0x3fU);
  return code;
}

// C0, DEL and C1; the line and paragraph separators; and Unicode's Bidi_Control.
bool is_control(uint32_t code) {
  const auto within = [code](uint32_t first, uint32_t last) {
    return first <= code && code <= last;
  };
  return code < 0x20 || within(0x7f, 0x9f) || code == 0x61c || within(0x200e, 0x200f) ||
         within(0x2028, 0x202e) || within(0x2066, 0x2069);
}

void append_byte(std::string& out, char byte) {
  if (absl::ascii_isprint(byte)) {
    out += byte;
  } else if (const size_t at = std::string_view("\n\r\t").find(byte); at != std::string::npos) {
    out.append(1, '\\').append(1, std::string_view("nrt")[at]);
  } else {
    absl::StrAppendFormat(&out, "\\x%02x", static_cast<uint8_t>(byte));
  }
}

}  // namespace

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

void append_without_controls(std::string& out, std::string_view utf8) {
  size_t appended = 0;
  for (size_t at = 0; at < utf8.size();) {
    const std::string_view character = first_character(utf8.substr(at));
    if (const uint32_t code = code_point(character); is_control(code)) {
      out += utf8.substr(appended, at - appended);
      absl::StrAppendFormat(&out, "\\u%04x", code);
      appended = at + character.size();
    }
    at += character.size();
  }
  out += utf8.substr(appended);
}

std::string_view advice_on_saved_text(std::string_view file, std::string_view near) {
  if (!is_utf8(file) || file.find('\0') != std::string_view::npos) {
    return "; save it as UTF-8, not UTF-16, Latin-1 or another encoding";
  }
  const auto has = [near](std::initializer_list<std::string_view> suspects) {
    return std::ranges::any_of(
        suspects, [near](std::string_view one) { return near.find(one) != near.npos; });
  };
  if (has({"“", "”", "„", "‘", "’", "«", "»"})) return "; replace curly quotes with straight ones";
  if (has({"\u00a0", "\u202f", "\u3000", "\u200b", "\ufeff"})) {
    return "; replace the no-break, wide or invisible space with a plain one";
  }
  if (has({"\\"})) return "; in double quotes, write a backslash twice";
  return "";
}

}  // namespace engine

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view character = engine::first_character(text);
    if (character.size() > 1 && engine::is_utf8(character)) {
      engine::append_without_controls(shown, character);
      text.remove_prefix(character.size());
    } else {
      engine::append_byte(shown, text.front());
      text.remove_prefix(1);
    }
  }
  return shown;
}

}  // namespace tenure
