#include "reading.h"

#include <algorithm>
#include <iterator>

#include "chunk.h"
#include "index.h"

namespace tenure::tables {
namespace {

// Consecutive rows within one chunk.
struct Slice {
  size_t chunk;
  size_t first;
  size_t count;
};
using Slices = std::vector<Slice>;

Slices slices_of(RowRange rows, Version& version) {
  const size_t table_rows = version.header().rows;
  size_t row = std::min(rows.first, table_rows);
  const size_t end = row + std::min(rows.count, table_rows - row);
  version.expect_chunks((end - row) / chunk_rows, 1);
  Slices slices;
  for (; row < end; row += slices.back().count) {
    const size_t first = row % chunk_rows;
    slices.push_back({row / chunk_rows, first, std::min(end - row, chunk_rows - first)});
  }
  return slices;
}

Slices slices_of(const std::vector<uint64_t>& rows) {
  Slices slices;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i > 0 && rows[i] == rows[i - 1] + 1 && rows[i] % chunk_rows != 0) {
      ++slices.back().count;
    } else {
      slices.push_back({rows[i] / chunk_rows, rows[i] % chunk_rows, 1});
    }
  }
  return slices;
}

std::vector<Column> read_slices(Version& version, std::span<const Field> fields,
                                const Slices& slices) {
  std::vector<size_t> numbers;
  size_t rows = 0;
  for (const Slice& slice : slices) {
    numbers.push_back(slice.chunk);
    rows += slice.count;
  }
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  version.expect_chunks(numbers.size(), fields.size());
  std::vector<std::string> keys;
  for (const Field& field : fields) {
    for (const size_t number : numbers) keys.push_back(field.chunk_key(number));
  }
  std::vector<Value> parts = version.fetch(keys);

  std::vector<Column> columns;
  size_t part = 0;
  for (const Field& field : fields) {
    std::vector<Chunk> chunks;
    chunks.reserve(numbers.size());
    for (const size_t number : numbers) {
      const size_t length =
          std::min<size_t>(chunk_rows, version.latest_rows() - number * chunk_rows);
      chunks.emplace_back(keys[part], std::move(parts[part]), field.type, length);
      ++part;
    }
    Column& column = columns.emplace_back(field.name, field.type);
    Chunk::reserve(column, rows);
    for (const Slice& slice : slices) {
      const size_t position = std::ranges::lower_bound(numbers, slice.chunk) - numbers.begin();
      chunks[position].append_to(column, slice.first, slice.count);
    }
  }
  return columns;
}

Frame read_frame(Version& version, const Slices& slices, const Table::Names& names) {
  const Header& header = version.header();
  std::vector<Field> fields = header.fields;
  if (!names.empty()) fields.resize(header.levels);
  for (const std::string& name : names) fields.push_back(header.fields[header.position_of(name)]);
  Frame frame{.index = read_slices(version, fields, slices)};
  const auto first_column = frame.index.begin() + header.levels;
  std::move(first_column, frame.index.end(), std::back_inserter(frame.columns));
  frame.index.erase(first_column, frame.index.end());
  return frame;
}

}  // namespace

std::vector<Column> read_fields(Version& version, std::span<const Field> fields, RowRange rows) {
  return read_slices(version, fields, slices_of(rows, version));
}

Frame read_range(Version& version, RowRange rows, const Table::Names& columns) {
  return read_frame(version, slices_of(rows, version), columns);
}

Frame read_labelled(Version& version, const Array& labels, const Table::Names& columns) {
  const std::span<const Field> levels = version.header().index();
  if (levels.empty()) throw InvalidArgument("the table has no index");
  std::vector<KeyRange> ranges;
  ranges.reserve(labels.size());
  for (const Value& label : labels) ranges.push_back(keys_under(levels, label));
  return read_frame(version, slices_of(find_rows(version, ranges)), columns);
}

Frame read_plain(const Map& stored) {
  const auto source = [&](const Array& keys) {
    std::vector<std::optional<Value>> found;
    for (const Value& key : keys) {
      const auto item = stored.find(key);
      found.push_back(item == stored.end() ? std::nullopt : std::optional(item->second));
    }
    return found;
  };
  Version version({source, [&] { return stored.size(); }}, std::nullopt, Version::Purpose::read);
  return read_range(version, {}, {});
}

}  // namespace tenure::tables
