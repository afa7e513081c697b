#pragma once

#include "copy/lines/elements.h"
#include "copy/lines/reader.h"

#include <tenure/policy.h>

namespace tenure::engine::lines {

// What one line says about an object, an alias or a lease, checked as far as the line alone allows.
// It points into the line's JSON.
struct ObjectLine {
  // Takes the fields that belong to this kind of line. Throws InvalidArgument, TypeError or
  // LimitExceeded.
  static ObjectLine parse(std::string_view line_kind, Fields& fields);

  std::string name;                   // Of its record.
  std::string head = {};              // Empty for a line that continues a container.
  std::string_view id = {};           // A container's.
  int64_t deadline = -1;              // Its tree's.
  std::optional<Policy> policy = {};  // Only of what has a lifetime of its own.
  std::string_view owner = {};        // These two only of an owned container.
  std::string_view tree = {};
  std::string_view target = {};  // An alias's.
  std::optional<int64_t> created = {};
  std::optional<int64_t> updated = {};
  std::string value = {};  // A scalar's, as it is stored.
  Elements elements = {};
};

// Throws InvalidArgument.
Policy take_policy(Fields& fields, std::string_view name);

}  // namespace tenure::engine::lines
