#pragma once

#include "version.h"

#include <tenure/table.h>

namespace tenure::tables {

// Each of these gives its rows as they were at one instant. A range may reach past the end.
std::vector<Column> read_fields(Version& version, std::span<const Field> fields, RowRange rows);
Frame read_range(Version& version, RowRange rows, const Table::Names& columns);
Frame read_labelled(Version& version, const Array& labels, const Table::Names& columns);

// A whole table from a plain copy of its dict.
Frame read_plain(const Map& stored);

}  // namespace tenure::tables
