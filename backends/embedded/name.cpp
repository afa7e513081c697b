#include "embedded/name.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <random>

namespace tenure::embedded {

uint64_t random_seed() {
  std::random_device device;
  return std::uniform_int_distribution<uint64_t>()(device);
}

uint64_t Name::hash_of(std::string_view name) {
  static const uint64_t seed = random_seed();
  return XXH3_64bits_withSeed(name.data(), name.size(), seed);
}

}  // namespace tenure::embedded
