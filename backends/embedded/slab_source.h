#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <vector>

namespace tenure::embedded {

// Cuts huge pages into slabs, and gives the memory of unused slabs back to the system. The caller
// does the locking.
class SlabSource {
  struct Region;

 public:
  // Also a slab's alignment.
  static constexpr size_t slab_size = 128 << 10;

  struct Slab {
    char* start;
    std::list<Region>::iterator region;
  };

  SlabSource() { spare_.reserve(most_spare); }

  // Throws std::bad_alloc.
  Slab take();
  void give_back(Slab slab) noexcept;

  // Whether take() will soon need another huge page.
  bool is_running_low() const;
  // A huge page for stock(), already resident. It needs no lock. Throws std::bad_alloc.
  static std::list<Region> resident_region();
  void stock(std::list<Region> region) noexcept { open_.splice(open_.end(), region); }

 private:
  // Kept resident, so that a store that shrinks and grows a little makes no system calls.
  static constexpr size_t most_spare = 16;

  struct Region {
    char* start = nullptr;
    uint16_t unused = 0;  // A bit for each slab.
    bool is_huge = false;
  };

  static std::list<Region> map_region(bool is_huge);

  std::vector<Slab> spare_;
  std::list<Region> open_;  // Those with an unused slab.
  std::list<Region> full_;
};

}  // namespace tenure::embedded
