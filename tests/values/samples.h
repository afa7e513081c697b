#pragma once

#include <tenure/value.h>

#include <limits>
#include <string>
#include <vector>

namespace tenure {

// Scalars of every type, all different, in ascending order.
inline std::vector<Value> ascending_scalars() {
  using namespace std::chrono_literals;
  using namespace std::string_literals;
  using Real = std::numeric_limits<double>;
  using Integer = std::numeric_limits<int64_t>;
  const Date day(2027, 1, 2);
  // clang-format off
  return {
      nullptr, false, true,
      -Real::infinity(), Decimal("-1e400"), Real::lowest(), Integer::min(), -0x1p63, -1,
      0, -0.0, 0.0, Decimal("-0"), Decimal("0"), Decimal("0.00"),
      Decimal("1e-400"), Real::denorm_min(), Decimal("0.1"), 0.1, Decimal("0.10000000000000001"),
      1, 1.0, Decimal("1"), Decimal("1.5"), Decimal("1.50"),
      0x1p53, (int64_t{1} << 53) + 1, 0x1p53 + 2, Integer::max(), 0x1p63,
      Decimal("9223372036854775808"), 1.2345678901234568e20, Real::max(), Decimal("1e400"),
      Real::infinity(), Real::quiet_NaN(),
      "", "\0"s, "\x1b[2J", "$date", "1", "a", "a\0b"s, "ref:x", "\xc2\x9b", "é", "\xff",
      Bytes{}, Bytes{"\0\xff"s}, Bytes{"a"},
      DateTime(day, Time(9, 0), 60min), DateTime(day, Time(9, 0)), DateTime(day, Time(9, 0), 0min),
      DateTime(day, Time(9, 0, 0, 1), -30min),
      Date(0, 1, 1), day, Date(9999, 12, 31),
      Time(0, 0), Time(23, 59, 59, 999'999),
      Tuple{}, Tuple{nullptr}, Tuple{1, "a,2:"}, Tuple{1, Tuple{2.5, day}},
      Custom("colour", ""), Custom("colour", "\0:\xff"s), Custom("geo.point", "1,2"),
  };
  // clang-format on
}

// `levels` lists around a number.
inline Value nested_lists(int levels) {
  Value value = 1;
  for (int level = 0; level < levels; ++level) value = Array{value};
  return value;
}

}  // namespace tenure
