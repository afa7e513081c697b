#pragma once

// Memory for entries, elements and table segments, which come and go by the million.
//
// It is not malloc's for three reasons. With a million keys most of a lookup is spent on TLB
// misses, which huge pages avoid. malloc adds 8 to 23 bytes to each node. And glibc merges freed
// blocks all at once, which stops every thread for 15 to 200 ms after a million have gone.

#include <cstddef>

namespace tenure::embedded {

// The bytes that a node of this size really gets.
size_t node_capacity(size_t bytes);

// Aligned to 8 bytes. Throws std::bad_alloc.
void* allocate_node(size_t bytes);
// `bytes` must have the same capacity as what was asked for. Any thread may free any node.
void free_node(void* node, size_t bytes) noexcept;

// Makes the next huge page resident if it will soon be needed. The kernel can take milliseconds to
// supply one, so a writer calls this while it holds no lock.
void prepare_node_memory() noexcept;

// From now on all threads allocate from the same slabs, so that the room that one frees serves the
// others. It costs some contention, and a memory limit needs it.
void share_one_heap();

template <class T>
struct NodeAllocator {
  using value_type = T;

  NodeAllocator() = default;
  template <class Other>
  NodeAllocator(const NodeAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_node(count * sizeof(T))); }
  void deallocate(T* nodes, size_t count) noexcept { free_node(nodes, count * sizeof(T)); }

  bool operator==(const NodeAllocator&) const = default;
};

}  // namespace tenure::embedded
