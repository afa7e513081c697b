#pragma once

#include <tenure/store.h>

#include "embedded/open.h"
#include "embedded/rocksdb/files.h"
#include "volatile_tree.h"

namespace tenure::test {

// Seeded work in steps that are each one atomic write.
struct Workload {
  void (*step)(const std::shared_ptr<Store>& store, uint64_t seed);
  // Reads all that the steps write, and tells one state from another. Also checks its soundness.
  std::string (*state)(const std::shared_ptr<Store>& store);
};

// Batches over strings of up to 300 KB, a list and a hash.
extern const Workload batches;
// Nested objects in a domain.
extern const Workload objects;

// With a clock that stands still, so that nothing expires or runs in the background.
embedded::Options options_for(const fs::path& directory);
std::shared_ptr<Store> open_on(embedded::Files& files, const embedded::Options& options);
// The state of the store in `directory`, which is opened read-only.
std::string state_in(const fs::path& directory, const Workload& workload);
std::string empty_state(const Workload& workload);

// TENURE_ROUNDS seeds, or else `usual_count`, starting from TENURE_SEED or else zero.
std::vector<uint64_t> seeds(uint64_t usual_count);

}  // namespace tenure::test
