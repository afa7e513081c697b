#pragma once

// A scalar type of one's own.

#include <tenure/codec.h>

struct Colour {
  uint8_t red = 0;
  uint8_t green = 0;
  uint8_t blue = 0;

  auto operator<=>(const Colour&) const = default;
};

template <>
struct tenure::Codec<Colour> {
  static constexpr std::string_view name = "colour";

  static std::string encode(const Colour& colour) {
    return {char(colour.red), char(colour.green), char(colour.blue)};
  }
  static Colour decode(std::string_view bytes) {
    if (bytes.size() != 3) throw TypeError("a colour has three bytes");
    return {uint8_t(bytes[0]), uint8_t(bytes[1]), uint8_t(bytes[2])};
  }
};
