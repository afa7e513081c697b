#pragma once

// A table is a dict of a header, chunks and index pages. Every change writes a new header, on the
// condition that the old one is still there, and every fetch brings the header along.
//
// An append leaves earlier rows as they are, and a replaced column has its chunks under new keys.
// So a reader can keep to the header that it began with, and starts again only if the table was
// assigned anew or a column that it wants has gone.
//
//   "header": format (1) | lineage (8) | stamp (8) | rows (8) | pages (8) | index levels (4) |
//             fields (4) | for each, levels first: id (8) | type (1) | name (text)
//   "N:ID":   chunk number N of the field with that id       "page:N": see index.h
//
// The number goes first so that the chunks of the same rows are written together. They then lie
// together in a server's memory, which makes scattered rows quicker to read.

#include "packing.h"

#include <tenure/column.h>

#include <functional>
#include <optional>

namespace tenure::tables {

inline constexpr std::string_view header_key = "header";

uint64_t random_id();

// A column or an index level.
struct Field {
  std::string chunk_key(size_t number) const;
  bool operator==(const Field&) const = default;

  uint64_t id;
  ColumnType type;
  std::string name;
};

struct Header {
  static Header unpack(const Value& part);
  Dict::Item pack() const;

  std::span<const Field> index() const { return std::span(fields).first(levels); }
  std::span<const Field> columns() const { return std::span(fields).subspan(levels); }
  // Throws NotFound.
  size_t position_of(std::string_view name) const;
  size_t chunks() const;

  uint64_t lineage = 0;  // A hash of a new table. Random from the first change on.
  uint64_t stamp = 0;    // Random for each change, and zero before the first.
  uint64_t rows = 0;
  uint64_t pages = 0;  // The number of index pages.
  uint32_t levels = 0;
  std::vector<Field> fields = {};
};

// Thrown by Version::fetch: the work must start again from a new Version.
struct Outdated : std::exception {};

// One state of a table.
class Version {
 public:
  // The table's dict.
  struct Source {
    std::function<std::vector<std::optional<Value>>(const Array&)> get_many;  // At one instant.
    std::function<size_t()> size;
  };
  enum class Purpose : uint8_t {
    read,
    read_again,  // After Outdated. It must be quick, or writers could keep it from finishing.
    change,
  };

  // Throws TypeError unless the dict has the mark `type`, if one is given.
  Version(Source source, std::optional<std::string_view> type, Purpose purpose);

  Purpose purpose() const { return purpose_; }
  const Header& header() const { return header_; }
  Dict::Item stored_header() const;

  // For a read, the parts may hold rows that were appended since. Throws Outdated or Corruption.
  std::vector<Value> fetch(const std::vector<std::string>& keys);
  // Call it before listing this many chunks of each of so many fields, so that a forged header
  // cannot ask for more memory than the table takes. Throws Outdated or Corruption.
  void expect_chunks(uint64_t chunks, size_t fields);
  // The table's length at the last fetch.
  uint64_t latest_rows() const { return latest_rows_; }
  // The stored header at the last fetch. Fetches with equal ones saw the same table.
  const Value& latest_header() const { return latest_header_; }

 private:
  Source source_;
  Purpose purpose_;
  Value stored_;
  Header header_;
  Value latest_header_;
  uint64_t latest_rows_ = 0;
};

}  // namespace tenure::tables
