#pragma once

#include <tenure/export.h>

#include <cstdint>
#include <iosfwd>
#include <string_view>

namespace tenure {

// What a Value or a stored object is. Scalars come before `list`.
enum class Type : uint8_t {
  null,
  boolean,
  integer,
  real,
  string,
  bytes,
  decimal,
  datetime,
  date,
  time,
  tuple,
  custom,
  list,
  dict,
  set,
  gone,
};

// The enumerator's name: "integer".
TENURE_API std::string_view type_name(Type type);
TENURE_API std::ostream& operator<<(std::ostream& out, Type type);

}  // namespace tenure
