#pragma once

#include <cstdint>
#include <string_view>

namespace tenure::embedded {

// A key, field or member with its hash. The hash is seeded anew in each process, so that nobody can
// prepare names that collide.
struct Name {
  explicit Name(std::string_view name) : text(name), hash(hash_of(name)) {}
  Name(std::string_view name, uint64_t known_hash) : text(name), hash(known_hash) {}

  static uint64_t hash_of(std::string_view name);

  // The part that tables use. The other half picks the shard.
  uint32_t table_hash() const { return static_cast<uint32_t>(hash); }

  std::string_view text;
  uint64_t hash;
};

// From the system, so it differs in a forked child too. It is slow.
uint64_t random_seed();

}  // namespace tenure::embedded
