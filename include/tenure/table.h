#pragma once

// Large data sets, stored by column, that are read a part at a time.
//
//   ns.set("prices", Frame{.columns = {close, volume}, .index = {symbol, day}});
//   Frame acme = ns.get("prices").as<Table>().find("ACME", {"close"});

#include <tenure/codec.h>
#include <tenure/column.h>
#include <tenure/export.h>

#include <iosfwd>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace tenure {

// A table as plain data. To be stored it needs at least one column, and its columns and index
// levels need one length and different names: InvalidArgument.
struct TENURE_API Frame {
  std::vector<Column> columns = {};
  // The levels of the rows' labels, outermost first. Labels may repeat and come in any order. They
  // are never null or NaN, and those of one row take at most about 1,000 bytes.
  std::vector<Column> index = {};

  size_t size() const { return columns.empty() ? 0 : columns.front().size(); }
  // A column or an index level. Throws NotFound.
  const Column& column(std::string_view name) const;

  bool operator==(const Frame&) const = default;
};

// A series as plain data.
struct SeriesData {
  Column values;
  std::vector<Column> index = {};

  bool operator==(const SeriesData&) const = default;
};

TENURE_API std::ostream& operator<<(std::ostream& out, const Frame& frame);
TENURE_API std::ostream& operator<<(std::ostream& out, const SeriesData& series);

// Rows by position. What lies past the end is left out.
struct RowRange {
  size_t first = 0;
  size_t count = std::numeric_limits<size_t>::max();
};

// A live table. Each change is atomic, and each read gives one version. Methods throw NotFound for
// an unknown column, and Corruption if what they fetch is damaged.
class TENURE_API Table : public TypedHandle<Dict> {
 public:
  // Chosen columns, in the order wanted. None means all. The index always comes with them.
  using Names = std::vector<std::string>;

  explicit Table(const Value& value);

  // The number of rows.
  size_t size() const;
  // The columns and index levels, without rows.
  Frame schema() const;

  Frame read(RowRange rows = {}, const Names& columns = {}) const;
  // One column or index level alone.
  Column column(std::string_view name, RowRange rows = {}) const;

  // The rows whose labels start with `label`, which is one of the first level or a Tuple of the
  // first few. They are sorted by label, then by position. Throws InvalidArgument if the index has
  // too few levels, and TypeError for a label of the wrong type.
  Frame find(const Value& label, const Names& columns = {}) const;
  // The rows of each label in turn.
  Frame find_many(const Array& labels, const Names& columns = {}) const;

  // `rows` has the table's columns and index levels, matched by name: InvalidArgument, or TypeError
  // for another type.
  void append(const Frame& rows) const;

  // These throw InvalidArgument unless the column has the table's length, if the name to add is
  // taken, and for an index level or the only column to drop. A replacement may have a new type.
  void add_column(const Column& column) const;
  void replace_column(const Column& column) const;
  void drop_column(std::string_view name) const;
};

// A live table of exactly one column. Its methods are as Table's.
class TENURE_API Series : public TypedHandle<Dict> {
 public:
  explicit Series(const Value& value);

  size_t size() const;
  SeriesData read(RowRange rows = {}) const;
  SeriesData find(const Value& label) const;
  SeriesData find_many(const Array& labels) const;

  void append(const SeriesData& rows) const;
  // Replaces the values and keeps the index.
  void replace(const Column& values) const;
};

template <>
inline constexpr bool detail::is_built_in<Frame> = true;
template <>
inline constexpr bool detail::is_built_in<SeriesData> = true;

template <>
struct TENURE_API Codec<Frame> {
  using Handle = Table;
  static constexpr std::string_view name = "table";
  static Map encode(const Frame& frame);
  static Frame decode(const Map& stored);
};

template <>
struct TENURE_API Codec<SeriesData> {
  using Handle = Series;
  static constexpr std::string_view name = "series";
  static Map encode(const SeriesData& series);
  static SeriesData decode(const Map& stored);
};

// A plain value for printing, in which each table and series, at any depth, shows its rows in place
// of its chunks: {"columns": [{"name": ..., "type": ..., "values": [...]}], "index": [...]}.
TENURE_API Value with_tables_expanded(const Value& plain);

}  // namespace tenure
