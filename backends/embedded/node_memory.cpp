#include "embedded/node_memory.h"

#include <cstdlib>
#include <new>

namespace tenure::embedded {

void* allocate_node(size_t bytes) {
  void* node = std::malloc(bytes);
  if (node == nullptr) throw std::bad_alloc();
  return node;
}

// glibc only lists small freed blocks, and merges them all at the next use of a large one. After a
// million, that holds the heap's lock for 15 to 200 ms. So now and then a block grows large before
// it goes, which has the merging done in slices, and in the heap that the block came from.
void free_node(void* node) noexcept {
  constexpr unsigned frees_between_merges = 256;
  constexpr size_t size_that_merges = 64 << 10;
  thread_local unsigned frees = 0;
  if (node == nullptr) return;
  if (++frees % frees_between_merges == 0) {
    if (void* grown = std::realloc(node, size_that_merges)) node = grown;
  }
  std::free(node);
}

}  // namespace tenure::embedded
