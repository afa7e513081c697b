#pragma once

// The bytes of a table's parts. Numbers are little-endian, and a text is its size (4) and its
// bytes.
//
//   Part: content | XXH3 of the content, seeded with XXH3 of the part's key (8)

#include <tenure/dict.h>

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

namespace tenure::tables {

// Keys of a table's dict with their values.
using Parts = std::vector<Dict::Item>;

[[noreturn]] void throw_damaged(std::string_view key);
// A name, as messages show it.
std::string shown(std::string_view name);

template <std::unsigned_integral T>
T load(std::string_view bytes) {
  T number = 0;
  for (size_t i = 0; i < sizeof(T); ++i) number |= T{static_cast<uint8_t>(bytes[i])} << (8 * i);
  return number;
}

class Packer {
 public:
  template <std::unsigned_integral T>
  void number(T value) {
    for (size_t i = 0; i < sizeof(T); ++i) bytes_ += static_cast<char>(value >> (8 * i));
  }
  void raw(std::string_view bytes) { bytes_ += bytes; }
  void text(std::string_view text);

  Dict::Item seal(std::string key) &&;

 private:
  std::string bytes_;
};

// Every method throws Corruption. The arguments must outlive it, and `part` the texts that it
// gives.
class Unpacker {
 public:
  Unpacker(std::string_view key, const Value& part);

  template <std::unsigned_integral T>
  T number() {
    return load<T>(raw(sizeof(T)));
  }
  std::string_view raw(size_t size) {
    require(size <= rest_.size());
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return bytes;
  }
  std::string_view text() { return raw(number<uint32_t>()); }

  void require(bool condition) const {
    if (!condition) throw_damaged(key_);
  }
  void finish() const { require(rest_.empty()); }

 private:
  std::string_view key_;
  std::string_view rest_;
};

}  // namespace tenure::tables
