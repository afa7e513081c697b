#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string_view>

namespace tenure::server {

// A queue of bytes in one piece of memory.
class Buffer {
 public:
  std::string_view bytes() const { return {data_.get() + begin_, size()}; }
  size_t size() const { return end_ - begin_; }
  bool empty() const { return begin_ == end_; }

  // At least `least` bytes to write into, and then to add with grow(). Only this and trim() move
  // the bytes or the end.
  std::span<char> room(size_t least) {
    if (capacity_ - end_ < least) make_room(least);
    return {data_.get() + end_, capacity_ - end_};
  }
  void grow(size_t count) { end_ += count; }
  void append(std::string_view text) { grow(text.copy(room(text.size()).data(), text.size())); }

  void drop_front(size_t count) { begin_ += count; }
  void truncate(size_t size) { end_ = begin_ + size; }

  // If it is empty, starts again at the front, and gives back what a burst made it take.
  void trim() {
    if (!empty()) return;
    begin_ = end_ = 0;
    if (capacity_ <= kept_capacity) return;
    if (capacity_ <= spare_capacity && capacity_ > spare().capacity_) spare() = std::move(*this);
    *this = {};
  }

 private:
  // In bytes. Keeping more saves allocations after a burst, and makes an idle client cost more.
  static constexpr size_t least_capacity = 4 << 10;
  static constexpr size_t kept_capacity = 256 << 10;  // By each empty buffer.
  static constexpr size_t spare_capacity = 8 << 20;   // By spare().

  // One large piece for all of a thread's buffers, since fresh pages cost more than filling them.
  static Buffer& spare() {
    thread_local Buffer buffer;
    return buffer;
  }

  void make_room(size_t least) {
    const std::string_view old = bytes();
    // Sliding is paid for by the bytes that were dropped.
    if (begin_ >= old.size() && capacity_ - old.size() >= least) {
      old.copy(data_.get(), old.size());
    } else {
      const size_t capacity = std::max(least_capacity, (2 * old.size()) + least);
      Buffer larger;
      if (capacity > kept_capacity && capacity <= spare().capacity_) {
        std::swap(larger, spare());
      } else {
        larger.data_ = std::make_unique_for_overwrite<char[]>(capacity);  // NOLINT(*-c-arrays)
        larger.capacity_ = capacity;
      }
      old.copy(larger.data_.get(), old.size());
      *this = std::move(larger);
    }
    begin_ = 0;
    end_ = old.size();
  }

  std::unique_ptr<char[]> data_;  // NOLINT(*-c-arrays): a vector would touch every page.
  size_t capacity_ = 0;
  size_t begin_ = 0;
  size_t end_ = 0;
};

}  // namespace tenure::server
