#pragma once

#include <cstdint>
#include <string_view>

// A small collection is a run of items, each: size | bytes. A size under 128 is one byte; a larger
// one is two, big-endian, with the top bit set. A list or set has an item for each element. A hash
// has field, value; a sorted set has member, score, in the order of rank.
namespace tenure::embedded::packed {

inline constexpr size_t long_size = 128;

inline size_t encoded_size(std::string_view item) {
  return item.size() + (item.size() < long_size ? 1 : 2);
}

// Returns the end of what it wrote.
inline char* write(char* out, std::string_view item) {
  if (item.size() >= long_size) *out++ = static_cast<char>(long_size | (item.size() >> 8U));
  *out++ = static_cast<char>(item.size());
  return out + item.copy(out, item.size());
}

class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes) {}

  bool done() const { return offset_ >= bytes_.size(); }
  size_t offset() const { return offset_; }

  std::string_view next() {
    size_t size = take_byte();
    if (size >= long_size) size = ((size - long_size) << 8U) | take_byte();
    offset_ += size;
    return {bytes_.data() + offset_ - size, size};
  }

  // Whether next() would stay inside the bytes. Only what comes from disk needs asking.
  bool has_whole_item() const {
    const size_t left = bytes_.size() - offset_;
    if (left == 0 || (left == 1 && bytes_[offset_] != 0)) return false;
    Reader ahead = *this;
    ahead.next();
    return ahead.offset_ <= bytes_.size();
  }

  Reader& skip(size_t items) {
    for (; items > 0; --items) next();
    return *this;
  }

 private:
  size_t take_byte() { return static_cast<uint8_t>(bytes_[offset_++]); }

  std::string_view bytes_;
  size_t offset_ = 0;
};

inline size_t count(std::string_view bytes) {
  size_t items = 0;
  for (Reader reader(bytes); !reader.done(); reader.next()) ++items;
  return items;
}

}  // namespace tenure::embedded::packed
