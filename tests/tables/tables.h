#pragma once

#include <tenure/table.h>

#include "objects/objects.h"

namespace tenure::test {

class TableTest : public ObjectTest {
 protected:
  Table make(const Frame& frame) {
    ns.set("t", frame);
    return ns.get("t").as<Table>();
  }
};

// A column "n" of the rows' numbers, each labelled by label(number).
template <class Label>
Frame numbered(int64_t first, int64_t count, const Label& label) {
  std::vector<int64_t> values;
  std::vector<int64_t> labels;
  for (int64_t row = first; row < first + count; ++row) {
    values.push_back(row);
    labels.push_back(label(row));
  }
  return {.columns = {Column("n", values)}, .index = {Column("label", labels)}};
}

inline Frame numbered(int64_t first, int64_t count) {
  return numbered(first, count, [](int64_t row) { return row % 7; });
}

}  // namespace tenure::test
