#include "embedded/slab_source.h"

#include <sys/mman.h>

#include <bit>
#include <new>

namespace tenure::embedded {
namespace {

constexpr size_t region_size = 2 << 20;  // Bytes: one huge page.
constexpr uint16_t all_slabs = 0xFFFF;
static_assert(region_size == 16 * SlabSource::slab_size);
// A huge page is resident whole, so the first regions do without and a small store stays small.
constexpr size_t small_regions = 4;
// The next region is prepared when this many slabs are left. More would let other writers go on for
// longer while a page is cleared, and keep more resident.
constexpr int slabs_when_low = 4;

}  // namespace

std::list<SlabSource::Region> SlabSource::map_region(bool is_huge) {
  std::list<Region> added(1);
  void* mapped =
      mmap(nullptr, 2 * region_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  // The later of two aligned places, so that regions lie side by side and share one mapping.
  const size_t skipped = region_size - (reinterpret_cast<uintptr_t>(mapped) % region_size);
  char* start = static_cast<char*>(mapped) + skipped;
  munmap(mapped, skipped);
  if (skipped < region_size) munmap(start + region_size, region_size - skipped);
  madvise(start, region_size, is_huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  added.front() = {start, all_slabs, is_huge};
  return added;
}

std::list<SlabSource::Region> SlabSource::resident_region() {
  std::list<Region> added = map_region(/*is_huge=*/true);
  *static_cast<volatile char*>(added.front().start) = 0;
  return added;
}

bool SlabSource::is_running_low() const {
  if (!spare_.empty() || open_.size() > 1 || full_.size() + open_.size() < small_regions) {
    return false;
  }
  return open_.empty() || std::popcount(open_.front().unused) <= slabs_when_low;
}

SlabSource::Slab SlabSource::take() {
  if (!spare_.empty()) {
    const Slab slab = spare_.back();
    spare_.pop_back();
    return slab;
  }
  if (open_.empty()) stock(map_region(full_.size() >= small_regions));
  const auto region = open_.begin();
  const auto index = static_cast<size_t>(std::countr_zero(region->unused));
  region->unused &= region->unused - 1;
  if (region->unused == 0) {
    if (!region->is_huge && full_.size() >= small_regions) {
      region->is_huge = true;
      madvise(region->start, region_size, MADV_HUGEPAGE);
    }
    full_.splice(full_.begin(), open_, region);
  }
  return {region->start + (index * slab_size), region};
}

void SlabSource::give_back(Slab slab) noexcept {
  if (spare_.size() < most_spare) return spare_.push_back(slab);
  const auto region = slab.region;
  if (region->unused == 0) open_.splice(open_.begin(), full_, region);
  region->unused |= 1U << static_cast<size_t>(slab.start - region->start) / slab_size;
  if (region->unused == all_slabs) {
    munmap(region->start, region_size);
    open_.erase(region);
    return;
  }
  // Otherwise the kernel would fill the hole again to make a huge page.
  if (region->is_huge) madvise(region->start, region_size, MADV_NOHUGEPAGE);
  region->is_huge = false;
  madvise(slab.start, slab_size, MADV_DONTNEED);
}

}  // namespace tenure::embedded
