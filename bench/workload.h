#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tenure::bench {

// 16-byte keys and 64-byte values, the same for Tenure and for each peer.
class Workload {
 public:
  static constexpr size_t key_size = 16;
  static constexpr size_t value_size = 64;

  explicit Workload(size_t key_count);

  // The key of that number, for filling a store. Keys sort as their numbers do.
  static std::string key(size_t number);

  // Takes each number below `count` to another, far from its neighbours'.
  static size_t scattered(size_t number, size_t count) {
    constexpr size_t prime = 2'654'435'761;
    return number * prime % count;
  }

  // A key drawn uniformly. The draws are made in advance and lie in order in memory, so taking one
  // costs no cache miss of its own.
  std::string_view next_key() { return take(keys_, key_offset_, key_size); }
  // Random bytes.
  std::string_view next_value() { return take(values_, value_offset_, value_size); }

 private:
  static std::string_view take(const std::string& items, size_t& offset, size_t size) {
    if (offset == items.size()) offset = 0;
    offset += size;
    return {&items[offset - size], size};
  }

  std::string keys_;
  std::string values_;
  size_t key_offset_ = 0;
  size_t value_offset_ = 0;
};

}  // namespace tenure::bench
