#include "reading.h"

#include "chunk.h"
#include "index.h"

#include <algorithm>
#include <iterator>

namespace tenure::tables {
namespace {

// A long range is fetched about this many chunks at a time, so that they are still in the
// processor's cache for each of their copies, and neither side needs fresh memory for them.
constexpr size_t chunks_in_piece = 128;

// Consecutive rows within one chunk.
struct Slice {
  size_t chunk;
  size_t first;
  size_t count;
};
using Slices = std::vector<Slice>;

Slices slices_of(RowRange rows, Version& version, size_t fields) {
  const size_t table_rows = version.header().rows;
  size_t row = std::min(rows.first, table_rows);
  const size_t end = row + std::min(rows.count, table_rows - row);
  version.expect_chunks((end - row) / chunk_rows, fields);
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

// The columns being read.
struct Result {
  Result(std::span<const Field> fields, const Slices& slices) {
    for (const Field& field : fields) columns.emplace_back(field.name, field.type);
    for (const Slice& slice : slices) final_rows += slice.count;
  }

  std::vector<Column> columns;
  size_t final_rows = 0;
};

// Adds the slices to each field's column, with one fetch.
void append_slices(Version& version, std::span<const Field> fields, std::span<const Slice> slices,
                   Result& result) {
  std::vector<size_t> numbers;
  numbers.reserve(slices.size());
  for (const Slice& slice : slices) numbers.push_back(slice.chunk);
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  version.expect_chunks(numbers.size(), fields.size());
  std::vector<std::string> keys;
  keys.reserve(fields.size() * numbers.size());
  for (const Field& field : fields) {
    for (const size_t number : numbers) keys.push_back(field.chunk_key(number));
  }
  std::vector<Value> parts = version.fetch(keys);

  std::vector<size_t> positions;  // Of each slice's chunk among the numbers.
  positions.reserve(slices.size());
  for (const Slice& slice : slices) {
    positions.push_back(std::ranges::lower_bound(numbers, slice.chunk) - numbers.begin());
  }
  std::vector<Chunk> chunks;
  chunks.reserve(numbers.size());
  size_t part = 0;
  for (Column& column : result.columns) {
    chunks.clear();
    for (const size_t number : numbers) {
      const size_t length =
          std::min<size_t>(chunk_rows, version.latest_rows() - number * chunk_rows);
      chunks.emplace_back(keys[part], std::move(parts[part]), column.type(), length);
      ++part;
    }
    Chunk::reserve(column, result.final_rows);
    for (size_t i = 0; i < slices.size(); ++i) {
      chunks[positions[i]].append_to(column, slices[i].first, slices[i].count);
    }
  }
}

std::vector<Column> read_at_once(Version& version, std::span<const Field> fields,
                                 const Slices& slices) {
  Result result(fields, slices);
  append_slices(version, fields, slices, result);
  return std::move(result.columns);
}

// None if the table changes meanwhile.
std::optional<std::vector<Column>> read_in_pieces(Version& version, std::span<const Field> fields,
                                                  const Slices& slices) {
  Result result(fields, slices);
  const size_t step = std::max<size_t>(chunks_in_piece / fields.size(), 1);
  Value header;
  for (size_t first = 0; first < slices.size(); first += step) {
    const size_t count = std::min(step, slices.size() - first);
    append_slices(version, fields, std::span(slices).subspan(first, count), result);
    if (first > 0 && version.latest_header() != header) return std::nullopt;
    header = version.latest_header();
  }
  return std::move(result.columns);
}

// The index's levels and then the named columns, or every field if there are no names.
std::vector<Field> fields_named(const Header& header, const Table::Names& names) {
  std::vector<Field> fields = header.fields;
  if (!names.empty()) fields.resize(header.levels);
  for (const std::string& name : names) fields.push_back(header.fields[header.position_of(name)]);
  return fields;
}

Frame to_frame(const Header& header, std::vector<Column> fields) {
  Frame frame{.index = std::move(fields)};
  const auto first_column = frame.index.begin() + header.levels;
  std::move(first_column, frame.index.end(), std::back_inserter(frame.columns));
  frame.index.erase(first_column, frame.index.end());
  return frame;
}

}  // namespace

std::vector<Column> read_fields(Version& version, std::span<const Field> fields, RowRange rows) {
  const Slices slices = slices_of(rows, version, fields.size());
  if (version.purpose() == Version::Purpose::read) {
    if (auto columns = read_in_pieces(version, fields, slices)) return std::move(*columns);
  }
  return read_at_once(version, fields, slices);
}

Frame read_range(Version& version, RowRange rows, const Table::Names& columns) {
  const Header& header = version.header();
  return to_frame(header, read_fields(version, fields_named(header, columns), rows));
}

Frame read_labelled(Version& version, const Array& labels, const Table::Names& columns) {
  const Header& header = version.header();
  if (header.levels == 0) throw InvalidArgument("the table has no index");
  std::vector<KeyRange> ranges;
  ranges.reserve(labels.size());
  for (const Value& label : labels) ranges.push_back(keys_under(header.index(), label));
  const Slices slices = slices_of(find_rows(version, ranges));
  return to_frame(header, read_at_once(version, fields_named(header, columns), slices));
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
