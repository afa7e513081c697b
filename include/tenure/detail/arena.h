#pragma once

#include <tenure/export.h>

#include <array>
#include <cstddef>
#include <cstring>
#include <string_view>

namespace tenure::detail {

// Bump allocation for Batch and Replies: the first bytes are inline and cost no heap call, and
// nothing moves until reset() or the destructor. For trivially destructible types only.
class TENURE_API Arena {
 public:
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  template <class T>
  T* allocate(size_t count) {
    static_assert(alignof(T) <= alignment);
    const size_t bytes = (count * sizeof(T) + alignment - 1) & ~(alignment - 1);
    if (bytes > left_) return static_cast<T*>(allocate_on_heap(bytes));
    void* start = next_;
    next_ += bytes;
    left_ -= bytes;
    return static_cast<T*>(start);
  }

  std::string_view copy(std::string_view text) {
    char* start = allocate<char>(text.size());
    if (!text.empty()) std::memcpy(start, text.data(), text.size());
    return {start, text.size()};
  }

 protected:
  static constexpr size_t alignment = 8;

  Arena() = default;
  ~Arena() {
    if (blocks_ != nullptr) free_blocks();
  }

  void restart(char* buffer, size_t size) {
    if (blocks_ != nullptr) free_blocks();
    next_ = buffer;
    left_ = size;
  }

 private:
  struct Block;

  void* allocate_on_heap(size_t bytes);
  void free_blocks();

  char* next_ = nullptr;
  size_t left_ = 0;
  Block* blocks_ = nullptr;
};

template <size_t InlineBytes>
class InlineArena : public Arena {
 public:
  InlineArena() { reset(); }
  void reset() { restart(buffer_.data(), InlineBytes); }

 private:
  alignas(alignment) std::array<char, InlineBytes> buffer_;
};

}  // namespace tenure::detail
