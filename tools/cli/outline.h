#pragma once

// The part of an ownership tree that `tenure tree` shows.
//
// A container is opened only under its owner, and only once. Wherever else it is held it is a leaf
// that says where it lives, so sharing cannot make an outline larger than the data.

#include <tenure/inspect.h>

#include <optional>
#include <string>
#include <vector>

namespace tenure::cli {

struct OutlineLimits {
  size_t depth = 6;      // Levels below the top.
  size_t width = 20;     // Entries of one container.
  size_t entries = 200;  // In all.
};

struct Branch {
  Description description;
  std::vector<Branch> entries = {};
  uint64_t left_out = 0;  // Of its entries.
  // If an earlier slot of its owner holds it too, the key of that one.
  std::optional<Value> same_as = std::nullopt;
};

// Which limits left something out.
struct LimitsMet {
  bool depth = false;
  bool width = false;
  bool entries = false;
  // Value::max_depth, which no flag lifts. Letting go, or an import, can make a deeper tree.
  bool nesting = false;
};

// Both read a level at a time, so the limit on entries falls on the deepest ones.
Branch outline_object(const Inspector& inspector, Description top, const OutlineLimits& limits,
                      LimitsMet& met);
// The top stands for the namespace, and has an empty description.
Branch outline_names(const Inspector& inspector, std::span<const std::string> names,
                     const OutlineLimits& limits, LimitsMet& met);

}  // namespace tenure::cli
