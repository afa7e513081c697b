// A node comes from a slab whose nodes are all of one size class. Slabs are aligned to their size,
// so a node's address leads to its slab, and a node needs no header. A slab belongs to one heap,
// whose lock guards it, and goes back to the SlabSource when its last node is freed.

#include "embedded/node_memory.h"

#include <absl/base/config.h>
#include <pthread.h>

#include <array>
#include <atomic>
#include <bit>
#include <mutex>
#include <new>
#include <utility>

#include "embedded/slab_source.h"

namespace tenure::embedded {
namespace {

// In bytes. Larger nodes come from operator new, and so do all under AddressSanitizer, which has to
// see them.
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
constexpr size_t largest_node = 0;
#else
constexpr size_t largest_node = 10 << 10;
#endif

// Sizes go up by 8 bytes to 256, and then by a sixteenth of each power of two.
constexpr size_t class_count = 32 + (6 * 16);
// Threads share them in turn. More would contend less, and leave more slabs partly used.
constexpr size_t heap_count = 4;

struct SizeClass {
  size_t index;
  size_t bytes;
};

SizeClass class_of(size_t bytes) {
  const size_t last = bytes - 1;
  const size_t shift = std::max<size_t>(std::bit_width(last), 8) - 5;
  const size_t steps = last >> shift;
  return {((shift - 3) * 16) + steps, (steps + 1) << shift};
}

struct FreeNode {
  FreeNode* next;
};

struct Heap;

// At the start of each slab, whose nodes are all of one size.
struct alignas(64) Slab {
  SlabSource::Slab source;
  Heap* heap;
  char* untouched;
  FreeNode* freed = nullptr;
  Slab* previous = nullptr;  // Among the heap's slabs of this size that have room.
  Slab* next = nullptr;
  size_t used = 0;

  bool has_room(size_t bytes) const {
    return freed != nullptr || untouched + bytes <= source.start + SlabSource::slab_size;
  }
};

struct alignas(64) Heap {
  std::mutex mutex;
  std::array<Slab*, class_count> with_room{};  // Guarded by mutex, as its slabs are.

  void add(size_t index, Slab& slab) {
    slab.previous = nullptr;
    slab.next = std::exchange(with_room[index], &slab);
    if (slab.next != nullptr) slab.next->previous = &slab;
  }

  void remove(size_t index, const Slab& slab) {
    (slab.previous != nullptr ? slab.previous->next : with_room[index]) = slab.next;
    if (slab.next != nullptr) slab.next->previous = slab.previous;
  }
};

struct Memory {
  std::array<Heap, heap_count> heaps;
  std::mutex source_mutex;  // Taken after a heap's.
  SlabSource source;        // Guarded by source_mutex.
};

std::atomic<bool> preparing = false;  // A thread is making a region resident.

Memory& memory() {
  // Never destroyed, since a store may be a static object too. A fork waits until it is at rest.
  static Memory* const all = [] {
    const auto lock = [] {
      for (Heap& heap : memory().heaps) heap.mutex.lock();
      memory().source_mutex.lock();
    };
    const auto unlock = [] {
      memory().source_mutex.unlock();
      for (Heap& heap : memory().heaps) heap.mutex.unlock();
    };
    auto* made = new Memory;
    pthread_atfork(lock, unlock, unlock);
    pthread_atfork(nullptr, nullptr, [] { preparing = false; });
    return made;
  }();
  return *all;
}

std::atomic<bool> one_heap = false;
std::atomic<bool> region_wanted = false;  // Changed under source_mutex.

Heap& own_heap() {
  if (one_heap.load(std::memory_order_relaxed)) return memory().heaps[0];
  static std::atomic<size_t> threads = 0;
  thread_local Heap* heap = nullptr;
  if (heap == nullptr) heap = &memory().heaps[threads++ % heap_count];
  return *heap;
}

Slab& new_slab(Heap& heap) {
  const std::lock_guard lock(memory().source_mutex);
  const SlabSource::Slab taken = memory().source.take();
  region_wanted = memory().source.is_running_low();
  return *new (taken.start) Slab{taken, &heap, taken.start + sizeof(Slab)};
}

}  // namespace

void share_one_heap() { one_heap = true; }

void prepare_node_memory() noexcept {
  if (!region_wanted.load(std::memory_order_relaxed) || preparing.exchange(true)) return;
  try {
    if (region_wanted) {
      auto region = SlabSource::resident_region();
      const std::lock_guard lock(memory().source_mutex);
      memory().source.stock(std::move(region));
      region_wanted = false;
    }
  } catch (const std::bad_alloc&) {
    // The allocation that needs the page reports it.
  }
  preparing = false;
}

size_t node_capacity(size_t bytes) { return bytes > largest_node ? bytes : class_of(bytes).bytes; }

void* allocate_node(size_t bytes) {
  if (bytes > largest_node) return ::operator new(bytes);
  const SizeClass size = class_of(bytes);
  Heap& heap = own_heap();
  const std::lock_guard lock(heap.mutex);
  if (heap.with_room[size.index] == nullptr) heap.add(size.index, new_slab(heap));
  Slab& slab = *heap.with_room[size.index];
  void* node = slab.freed != nullptr
                   ? static_cast<void*>(std::exchange(slab.freed, slab.freed->next))
                   : std::exchange(slab.untouched, slab.untouched + size.bytes);
  ++slab.used;
  if (!slab.has_room(size.bytes)) heap.remove(size.index, slab);
  return node;
}

void free_node(void* node, size_t bytes) noexcept {
  if (bytes > largest_node) return ::operator delete(node);
  const SizeClass size = class_of(bytes);
  const size_t offset = reinterpret_cast<uintptr_t>(node) % SlabSource::slab_size;
  Slab& slab = *reinterpret_cast<Slab*>(static_cast<char*>(node) - offset);
  std::unique_lock lock(slab.heap->mutex);
  if (!slab.has_room(size.bytes)) slab.heap->add(size.index, slab);
  slab.freed = new (node) FreeNode{slab.freed};
  // The last slab of its size stays, so that one node that comes and goes costs little.
  if (--slab.used > 0 || (slab.previous == nullptr && slab.next == nullptr)) return;
  slab.heap->remove(size.index, slab);
  lock.unlock();
  const std::lock_guard source_lock(memory().source_mutex);
  memory().source.give_back(slab.source);
}

}  // namespace tenure::embedded
