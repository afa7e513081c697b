#pragma once

#include <tenure/export.h>

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace tenure {

// The address of an object or an element: tenure://domain/namespace/name[/key-or-index...]. The
// parts here are plain text; in the written form they are percent-encoded.
struct TENURE_API Uri {
  std::string domain;  // Empty for the short form, which starts at the namespace.
  std::string namespace_name;
  std::string name;  // Empty for a namespace as a whole.
  // In a list, a step is an index. In a dict it is a string key or, if there is no such key, the
  // stored form of another scalar that is one: "7", "bool:true".
  std::vector<std::string> steps = {};

  // Reads the full form or `namespace[/name[/step...]]`. Throws InvalidArgument.
  static Uri parse(std::string_view text);
  std::string to_string() const;

  bool operator==(const Uri&) const = default;
};

TENURE_API std::ostream& operator<<(std::ostream& out, const Uri& uri);

}  // namespace tenure
