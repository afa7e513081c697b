#include <tenure/detail/arena.h>

#include <algorithm>
#include <new>
#include <utility>

namespace tenure::detail {

struct Arena::Block {
  Block* previous;
  size_t next_size;
};

void* Arena::allocate_on_heap(size_t bytes) {
  // Blocks double up to a size that malloc still serves without mapping fresh pages.
  constexpr size_t first_size = 4 << 10;
  constexpr size_t largest_size = 64 << 10;
  const size_t usual = blocks_ != nullptr ? blocks_->next_size : first_size;
  const size_t size = std::max(bytes, usual);
  blocks_ =
      new (::operator new(sizeof(Block) + size)) Block{blocks_, std::min(2 * usual, largest_size)};
  char* start = reinterpret_cast<char*>(blocks_ + 1);
  if (size - bytes > left_) {
    next_ = start + bytes;
    left_ = size - bytes;
  }
  return start;
}

void Arena::free_blocks() {
  while (blocks_ != nullptr) ::operator delete(std::exchange(blocks_, blocks_->previous));
}

}  // namespace tenure::detail
