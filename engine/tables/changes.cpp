#include "changes.h"

#include "chunk.h"
#include "index.h"
#include "reading.h"

#include <algorithm>
#include <map>

namespace tenure::tables {
namespace {

using Columns = std::vector<const Column*>;

void check_length(const Column& column, size_t rows) {
  if (column.size() == rows) return;
  throw InvalidArgument("the column " + shown(column.name()) + " has " +
                        std::to_string(column.size()) + " rows, not " + std::to_string(rows));
}

// Checks that they make a table, and gives them by name.
std::map<std::string_view, const Column*> by_name(std::span<const Column> index,
                                                  std::span<const Column> columns) {
  if (columns.empty()) throw InvalidArgument("a table needs at least one column");
  std::map<std::string_view, const Column*> named;
  for (const std::span<const Column> group : {index, columns}) {
    for (const Column& column : group) {
      check_length(column, columns.front().size());
      if (!named.emplace(column.name(), &column).second) {
        throw InvalidArgument("two columns are named " + shown(column.name()));
      }
    }
  }
  return named;
}

// The given column for each of the table's fields.
Columns match(const Header& header, std::map<std::string_view, const Column*> given) {
  Columns matched;
  for (const Field& field : header.fields) {
    const auto found = given.extract(field.name);
    if (!found) throw InvalidArgument("the rows lack the column " + shown(field.name));
    if (found.mapped()->type() != field.type) {
      throw TypeError("the column " + shown(field.name) + " has the type " +
                      std::string(type_name(field.type)) + ", not " +
                      std::string(type_name(found.mapped()->type())));
    }
    matched.push_back(found.mapped());
  }
  if (!given.empty()) {
    throw InvalidArgument("the table has no column " + shown(given.begin()->first));
  }
  return matched;
}

// Packs the column's rows from `first` on, as the chunks from `number` on.
void write_chunks(const Field& field, size_t number, const Column& column, size_t first,
                  Parts& parts) {
  for (; first < column.size(); first += chunk_rows) {
    const size_t count = std::min(chunk_rows, column.size() - first);
    parts.push_back(Chunk::pack(field.chunk_key(number++), column, first, count));
  }
}

// Adds the rows' labels to the index, and the rows to the header's count.
void register_rows(Version* version, Header& header, const Columns& columns, Parts& parts) {
  const size_t rows = columns.front()->size();
  if (header.levels > 0) {
    std::vector<std::string> keys;
    keys.reserve(rows);
    for (size_t i = 0; i < rows; ++i) {
      keys.push_back(key_of(std::span(columns).first(header.levels), i, header.rows + i));
    }
    insert_keys(version, std::move(keys), header.pages, parts);
  }
  header.rows += rows;
}

Field new_field(uint64_t id, const Column& column, Parts& parts) {
  Field field{id, column.type(), column.name()};
  write_chunks(field, 0, column, 0, parts);
  return field;
}

// A hash of the parts' checksums.
uint64_t fingerprint(const Parts& parts) {
  const auto checksum = [](const Dict::Item& part) {
    const std::string_view bytes = part.second.as<Bytes>().data;
    return load<uint64_t>(bytes.substr(bytes.size() - sizeof(uint64_t)));
  };
  Packer all;
  for (const Dict::Item& part : parts) all.number(checksum(part));
  return checksum(std::move(all).seal({}));
}

}  // namespace

Map new_table(std::span<const Column> index, std::span<const Column> columns) {
  const auto named = by_name(index, columns);
  Header header{.levels = static_cast<uint32_t>(index.size())};
  Parts parts;
  for (const std::span<const Column> group : {index, columns}) {
    for (const Column& column : group) {
      header.fields.push_back(new_field(header.fields.size(), column, parts));
    }
  }
  register_rows(nullptr, header, match(header, named), parts);
  // Nothing here is random, so equal frames give equal values, as other codecs' objects do.
  parts.push_back(header.pack());
  header.lineage = fingerprint(parts);
  parts.back() = header.pack();
  return Map(std::move(parts));
}

void Edit::append(std::span<const Column> index, std::span<const Column> columns) {
  const Columns added = match(header_, by_name(index, columns));
  const size_t rows = columns.front().size();
  if (rows == 0) return;
  const size_t last = header_.rows / chunk_rows;
  std::vector<Column> tails = read_fields(version_, header_.fields, {.first = last * chunk_rows});
  for (size_t i = 0; i < tails.size(); ++i) {
    Column& tail = tails[i];
    const size_t fitting = std::min(rows, chunk_rows - tail.size());
    for (size_t row = 0; row < fitting; ++row) tail.push_back(added[i]->at(row));
    write_chunks(header_.fields[i], last, tail, 0, written_);
    write_chunks(header_.fields[i], last + 1, *added[i], fitting, written_);
  }
  register_rows(&version_, header_, added, written_);
}

void Edit::add(const Column& column) {
  if (std::ranges::count(header_.fields, column.name(), &Field::name) != 0) {
    throw InvalidArgument("the table already has a column " + shown(column.name()));
  }
  header_.fields.push_back(write_column(column));
}

void Edit::replace(const Column& column) {
  const size_t position = erase_chunks(column.name());
  header_.fields[position] = write_column(column);
}

void Edit::drop(std::string_view name) {
  const size_t position = erase_chunks(name);
  if (header_.columns().size() == 1) {
    throw InvalidArgument(shown(name) + " is the table's only column");
  }
  header_.fields.erase(header_.fields.begin() + position);
}

Dict::Change Edit::finish() && {
  if (written_.empty() && header_.fields == version_.header().fields) return {};
  // One Value may have been stored twice, and the two tables differ from here on.
  if (header_.stamp == 0) header_.lineage = random_id();
  header_.stamp = random_id();
  written_.push_back(header_.pack());
  return {.if_equal = Map(Parts{version_.stored_header()}),
          .set = Map(std::move(written_)),
          .erase = std::move(erased_)};
}

Field Edit::write_column(const Column& column) {
  check_length(column, header_.rows);
  return new_field(random_id(), column, written_);
}

size_t Edit::erase_chunks(std::string_view name) {
  const size_t position = header_.position_of(name);
  if (position < header_.levels) {
    throw InvalidArgument(shown(name) + " is a level of the index, not a column");
  }
  version_.expect_chunks(header_.chunks(), 1);
  for (size_t number = 0; number < header_.chunks(); ++number) {
    erased_.push_back(header_.fields[position].chunk_key(number));
  }
  return position;
}

}  // namespace tenure::tables
