#pragma once

// How a Cluster divides keys among its slots.

#include <tenure/batch.h>

#include <optional>
#include <string>
#include <vector>

namespace tenure::redis {

constexpr size_t slot_count = 16384;

size_t slot_of(std::string_view key);

// The batch's keys, each once. Throws InvalidArgument if they are in more than one slot.
std::vector<std::string_view> keys_in_one_slot(const BatchView& batch);

// A key in the slot of `key` that is never stored. While that slot moves, no node runs a request
// that names both, and only the importer would run one that names the probe alone. It starts as
// `key` does, so that a user's key permissions cover it.
std::string probe_for(std::string_view key);

// The text that starts every match of the glob `pattern`, if that decides their slot.
std::optional<std::string> tagged_prefix(std::string_view pattern);

}  // namespace tenure::redis
