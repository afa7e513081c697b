#include "reading.h"

#include <tenure/table.h>

namespace tenure {
namespace {

Array expand(const std::vector<Column>& columns) {
  Array expanded;
  for (const Column& column : columns) {
    expanded.push_back(Map{
        {"name", column.name()}, {"type", type_name(column.type())}, {"values", column.values()}});
  }
  return expanded;
}

bool is_table(const Map& map) {
  const auto mark = map.find(type_key);
  if (mark == map.end()) return false;
  const bool has_mark =
      mark->second == Codec<Frame>::name || mark->second == Codec<SeriesData>::name;
  // A user's own dict may happen to have such a mark.
  const auto header = map.find(tables::header_key);
  return has_mark && header != map.end() && header->second.type() == Type::bytes;
}

}  // namespace

Value with_tables_expanded(const Value& plain) {
  if (plain.type() == Type::list) {
    Array elements = plain.as<Array>();
    for (Value& element : elements) element = with_tables_expanded(element);
    return elements;
  }
  if (plain.type() != Type::dict) return plain;
  const Map& map = plain.as<Map>();
  if (is_table(map)) {
    const Frame frame = tables::read_plain(map);
    return Map{{"columns", expand(frame.columns)}, {"index", expand(frame.index)}};
  }
  std::vector<Dict::Item> items(map.begin(), map.end());
  for (Dict::Item& item : items) item.second = with_tables_expanded(item.second);
  return Map(std::move(items));
}

}  // namespace tenure
