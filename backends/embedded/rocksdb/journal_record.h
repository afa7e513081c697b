#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <string_view>

namespace tenure::embedded {

// One change to the rows. The views point into a record.
struct RowChange {
  enum class Kind : uint8_t { put = 1, erase = 2, erase_range = 3 };

  Kind kind = Kind::put;
  std::string_view key;
  std::string_view value;  // For erase_range, the end of the range.
};

// The row changes of one operation. They take effect in order, and all together or not at all.
// Keys are not empty, and a key or a value is under 4 GiB. Everything is copied at once. A record
// of up to 1 KiB allocates nothing, so keep one on the stack.
//
// Change: kind (1 byte) | key size (varint) | value size (varint) | key | value.
class JournalRecord {
 public:
  // Text given in parts, which are joined: `record.put({tag, key}, {header, value})`.
  using Parts = std::initializer_list<std::string_view>;

  JournalRecord() {}  // NOLINT: `= default` would let `JournalRecord{}` zero the buffer.
  JournalRecord(const JournalRecord&) = delete;
  JournalRecord& operator=(const JournalRecord&) = delete;

  void put(std::string_view key, std::string_view value) { put(Parts{key}, Parts{value}); }
  void put(Parts key, Parts value) { join(value, add(RowChange::Kind::put, key, size_of(value))); }

  void erase(std::string_view key) { erase(Parts{key}); }
  void erase(Parts key) { add(RowChange::Kind::erase, key, 0); }
  // Erases the rows with `begin <= key < end`.
  void erase_range(std::string_view begin, std::string_view end) {
    join({end}, add(RowChange::Kind::erase_range, {begin}, end.size()));
  }

  bool empty() const { return size_ == 0; }
  void clear() { size_ = 0; }
  std::string_view bytes() const { return {data_, size_}; }

  // Takes the first change off the front of a record's bytes. False if they are malformed.
  static bool take_change(std::string_view& bytes, RowChange& change);

 private:
  static size_t size_of(Parts parts) {
    size_t size = 0;
    for (const std::string_view part : parts) size += part.size();
    return size;
  }

  static char* join(Parts parts, char* out) {
    for (const std::string_view part : parts) {
      if (!part.empty()) std::memcpy(out, part.data(), part.size());
      out += part.size();
    }
    return out;
  }

  static char* write_varint(size_t number, char* out) {
    for (; number >= 0x80; number >>= 7) *out++ = static_cast<char>(number | 0x80);
    *out++ = static_cast<char>(number);
    return out;
  }

  // Returns where the value must be written.
  char* add(RowChange::Kind kind, Parts key, size_t value_size) {
    constexpr size_t longest_prefix = 21;  // Bytes: the kind and two varints.
    const size_t key_size = size_of(key);
    const size_t needed = size_ + longest_prefix + key_size + value_size;
    if (needed > capacity_) grow(needed);
    char* out = data_ + size_;
    *out++ = static_cast<char>(kind);
    out = join(key, write_varint(value_size, write_varint(key_size, out)));
    size_ = static_cast<size_t>(out - data_) + value_size;
    return out;
  }

  void grow(size_t needed);

  std::array<char, 1024> inline_;
  std::unique_ptr<char[]> heap_;
  char* data_ = inline_.data();
  size_t size_ = 0;
  size_t capacity_ = inline_.size();
};

}  // namespace tenure::embedded
