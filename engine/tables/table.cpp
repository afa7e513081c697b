#include "changes.h"
#include "reading.h"

#include <tenure/table.h>

namespace tenure {

using tables::Edit;
using tables::Version;

namespace {

constexpr std::string_view table_type = Codec<Frame>::name;
constexpr std::string_view series_type = Codec<SeriesData>::name;

// Runs `work` on the latest version until that lasts long enough.
template <class Work>
auto on_version(const Dict& dict, std::string_view type, Version::Purpose purpose,
                const Work& work) {
  while (true) {
    try {
      Version version({.get_many = [&](const Array& keys) { return dict.get_many(keys); },
                       .size = [&] { return dict.size(); }},
                      type, purpose);
      return work(version);
    } catch (const tables::Outdated&) {
      if (purpose == Version::Purpose::read) purpose = Version::Purpose::read_again;
    } catch (const Corruption& error) {
      throw Corruption(tables::shown(dict.name()) + ": " + error.what());
    }
  }
}

template <class Work>
auto look(const Dict& dict, std::string_view type, const Work& work) {
  return on_version(dict, type, Version::Purpose::read, work);
}

void change(const Dict& dict, std::string_view type, const std::function<void(Edit&)>& describe) {
  on_version(dict, type, Version::Purpose::change, [&](Version& version) {
    Edit edit(version);
    describe(edit);
    if (!dict.change_if(std::move(edit).finish())) throw tables::Outdated();
  });
}

size_t row_count(const Version& version) { return version.header().rows; }

SeriesData to_series(Frame frame) {
  if (frame.columns.size() != 1) throw Corruption("a series has more than one column");
  return {std::move(frame.columns.front()), std::move(frame.index)};
}

}  // namespace

const Column& Frame::column(std::string_view name) const {
  for (const std::vector<Column>* group : {&columns, &index}) {
    for (const Column& candidate : *group) {
      if (candidate.name() == name) return candidate;
    }
  }
  throw NotFound("the frame has no column " + tables::shown(name));
}

Map Codec<Frame>::encode(const Frame& frame) {
  return tables::new_table(frame.index, frame.columns);
}

Frame Codec<Frame>::decode(const Map& stored) { return tables::read_plain(stored); }

Map Codec<SeriesData>::encode(const SeriesData& series) {
  return tables::new_table(series.index, {&series.values, 1});
}

SeriesData Codec<SeriesData>::decode(const Map& stored) {
  return to_series(tables::read_plain(stored));
}

Table::Table(const Value& value) : TypedHandle(table_type, value) {}

size_t Table::size() const { return look(content(), table_type, row_count); }

Frame Table::schema() const { return read({.count = 0}); }

Frame Table::read(RowRange rows, const Names& columns) const {
  return look(content(), table_type,
              [&](Version& version) { return read_range(version, rows, columns); });
}

Column Table::column(std::string_view name, RowRange rows) const {
  return look(content(), table_type, [&](Version& version) {
    const tables::Field& field = version.header().fields[version.header().position_of(name)];
    return std::move(read_fields(version, {&field, 1}, rows).front());
  });
}

Frame Table::find(const Value& label, const Names& columns) const {
  return find_many(Array{label}, columns);
}

Frame Table::find_many(const Array& labels, const Names& columns) const {
  return look(content(), table_type,
              [&](Version& version) { return read_labelled(version, labels, columns); });
}

void Table::append(const Frame& rows) const {
  change(content(), table_type, [&](Edit& edit) { edit.append(rows.index, rows.columns); });
}

void Table::add_column(const Column& column) const {
  change(content(), table_type, [&](Edit& edit) { edit.add(column); });
}

void Table::replace_column(const Column& column) const {
  change(content(), table_type, [&](Edit& edit) { edit.replace(column); });
}

void Table::drop_column(std::string_view name) const {
  change(content(), table_type, [&](Edit& edit) { edit.drop(name); });
}

Series::Series(const Value& value) : TypedHandle(series_type, value) {}

size_t Series::size() const { return look(content(), series_type, row_count); }

SeriesData Series::read(RowRange rows) const {
  return look(content(), series_type,
              [&](Version& version) { return to_series(read_range(version, rows, {})); });
}

SeriesData Series::find(const Value& label) const { return find_many(Array{label}); }

SeriesData Series::find_many(const Array& labels) const {
  return look(content(), series_type,
              [&](Version& version) { return to_series(read_labelled(version, labels, {})); });
}

void Series::append(const SeriesData& rows) const {
  change(content(), series_type, [&](Edit& edit) { edit.append(rows.index, {&rows.values, 1}); });
}

void Series::replace(const Column& values) const {
  change(content(), series_type, [&](Edit& edit) { edit.replace(values); });
}

}  // namespace tenure
