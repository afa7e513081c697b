#pragma once

// A container's elements as the `value` of a line.
//
//   list, set   [ELEMENT, ...]
//   dict        {"KEY": ELEMENT, ...}, or [[KEY, ELEMENT], ...] if a key on this line is not text
//   ELEMENT     a scalar, {"$gone":true}, or {"$ref":ID} with "loose":true and "expires_at":TIME
//               where they apply

#include <tenure/value.h>

#include <absl/functional/function_ref.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenure::engine::lines {

// A container that an element points to.
struct Target {
  std::string_view id;
  // Negative unless it can expire without its holder. Then an export may lack it.
  int64_t deadline = -1;
};

// Finds the container with an id, or none if it is gone.
using FindTarget = absl::FunctionRef<std::optional<Target>(std::string_view)>;

// From stored texts, as layout/elements.h reads them. Throws Corruption.
void append_elements(std::string& out, Type type, std::span<const std::string> texts,
                     FindTarget find);

struct Elements {
  // Throws InvalidArgument, TypeError or LimitExceeded.
  static Elements from_json(Type type, const Value& json);

  std::vector<std::string> texts;  // To store.
  std::vector<Target> targets;     // One for each slot that has one. They point into the JSON.
  bool nests = false;
};

}  // namespace tenure::engine::lines
