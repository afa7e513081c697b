#pragma once

// A key that a scan of a namespace found, and what keeps such a key from being garbage.

#include "graph/reader.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tenure::engine {

struct StoredKey {
  std::string_view kind;  // One of key_kind.
  std::string_view name;

  // None for locks and the namespace's own keys. `key` is without the namespace's prefix.
  static std::optional<StoredKey> parse(std::string_view key);
};

// Parses a page of keys, and loads the records that decide about them in a few round trips.
std::vector<StoredKey> load_page(Reader& reader, std::span<const std::string> keys);

// Whether the key belongs to nothing that lives or is being written.
bool is_garbage(Reader& reader, const StoredKey& key);

// Whether the id is that of a tree that is being written in pieces, or of one of its members.
bool is_in_draft(Reader& reader, std::string_view id);

}  // namespace tenure::engine
