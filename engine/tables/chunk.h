#pragma once

// Consecutive rows of one column.
//
//   Chunk: type (1) | rows (2) | has nulls (1) | if so, a bit a row, lowest first | values
//   integer, real, datetime: 8 bytes a row       boolean: 1 byte a row       string: a text a row
//   category: number of texts (2) | the distinct texts | a row's text by number (2 each)

#include "packing.h"

#include <tenure/column.h>

namespace tenure::tables {

// In every chunk but a column's last. Part of the format. Fewer would slow the reading of a whole
// column, and more would slow small reads and appends. A chunk of numbers just fits 8 KiB, which is
// a size that allocators round to.
inline constexpr size_t chunk_rows = 1000;

inline bool holds_strings(ColumnType type) {
  return type == ColumnType::string || type == ColumnType::category;
}
// Whether a DateTime in UTC can be this many microseconds after 1970.
bool is_instant(int64_t micros);

class Chunk {
 public:
  static Dict::Item pack(std::string key, const Column& column, size_t first, size_t count);
  static void reserve(Column& column, size_t rows);

  // Throws Corruption unless `part` is a chunk of this type and length.
  Chunk(std::string_view key, Value part, ColumnType type, size_t rows);

  void append_to(Column& column, size_t first, size_t count) const;

 private:
  void unpack_categories(Unpacker& in, size_t rows);

  Value part_;  // The views point into it.
  std::string_view nulls_;
  std::string_view numbers_;
  std::vector<std::string_view> strings_;
};

}  // namespace tenure::tables
