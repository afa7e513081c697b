#pragma once

// Finds paths such as sessions/ada/cart for anonymous containers.
//
// A record names its owner, but not the slot, so each step has to be searched for. Only an owner's
// first page is, and only as many levels as a write can nest, which bounds the cost. A path that
// cannot go further up starts at an id.

#include "graph/reader.h"

#include <tenure/uri.h>

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tenure::engine {

// The step of a URI that is sure to mean this key or index.
std::optional<std::string> step_to(Type container, const Value& key);

class Homes {
 public:
  explicit Homes(Reader& reader) : reader_(reader) {}

  // Searches the owners of these, and theirs, in a few round trips for each level.
  void load(std::vector<const Node*> level);
  // As far as load() has found it.
  Uri of(const Node& node) const;

 private:
  void note_steps(const Node& owner);

  Reader& reader_;
  absl::flat_hash_map<std::string_view, const Node*> searched_;  // By id.
  // By the ids of the owner and the child.
  absl::flat_hash_map<std::pair<std::string_view, std::string_view>, std::string> steps_;
};

}  // namespace tenure::engine
