#include "embedded/slab_source.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

namespace tenure::embedded {
namespace {

constexpr size_t slabs_in_8_mib = (8 << 20) / SlabSource::slab_size;

class Slabs : public testing::Test {
 protected:
  ~Slabs() override {
    for (const SlabSource::Slab slab : taken) source.give_back(slab);
  }

  char* take() { return taken.emplace_back(source.take()).start; }

  SlabSource source;
  std::vector<SlabSource::Slab> taken;
};

bool is_resident(char* page) {
  unsigned char flags = 0;
  return mincore(page, 1, &flags) == 0 && (flags & 1U) != 0;
}

TEST_F(Slabs, ASmallStoreAsksForNoHugePage) {
  while (taken.size() < slabs_in_8_mib * 3 / 4) {
    take();
    EXPECT_FALSE(source.is_running_low());
  }
}

TEST_F(Slabs, EachHugePageIsAskedForOnceAndBeforeItIsNeeded) {
  constexpr size_t slabs_in_a_page = slabs_in_8_mib / 4;
  size_t stocked = 0;
  while (taken.size() < 2 * slabs_in_8_mib) {
    const bool starts_huge_page =
        taken.size() >= slabs_in_8_mib && taken.size() % slabs_in_a_page == 0;
    EXPECT_TRUE(is_resident(take()) || !starts_huge_page);
    if (!source.is_running_low()) continue;
    source.stock(SlabSource::resident_region());
    ++stocked;
  }
  EXPECT_EQ(stocked, 5U);
}

}  // namespace
}  // namespace tenure::embedded
