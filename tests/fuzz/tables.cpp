#include "tables.h"

#include <tenure/table.h>

#include "tables/version.h"

namespace tenure::fuzz {
namespace {

Frame frame_of(int64_t rows, ColumnType type, const Value& value) {
  Frame frame{.columns = {Column("c", type)}, .index = {Column("i", ColumnType::integer)}};
  for (int64_t row = 0; row < rows; ++row) {
    frame.index[0].push_back(row * 2);
    frame.columns[0].push_back(row == 1 ? Value() : value);
  }
  return frame;
}

void check_frame(const Frame& frame) {
  for (const auto* group : {&frame.columns, &frame.index}) {
    for (const Column& column : *group) {
      require(column.values().size() == frame.size(), "the columns have one length");
    }
  }
}

std::string input_of(const Map& parts) {
  std::string input;
  for (const auto& [key, part] : parts) {
    const std::string& bytes = part.as<Bytes>().data;
    input += key.as<std::string>() + end_mark + bytes.substr(0, bytes.size() - 8) + end_mark;
  }
  return input;
}

}  // namespace

void forge_table(const Namespace& ns, std::string_view input) {
  Map parts{{type_key, Codec<Frame>::name}};
  while (!input.empty()) {
    std::string key(take_part(input, end_mark));
    tables::Packer content;
    content.raw(take_part(input, end_mark));
    const auto [name, part] = std::move(content).seal(std::move(key));
    parts.insert_or_assign(name, part);
  }
  ns.set("t", parts);
  attempt([&] { with_tables_expanded(parts); });
  const auto table = unless<TypeError>([&] { return ns.get("t").as<Table>(); });
  if (!table) return;
  attempt([&] {
    const Frame all = table->read();
    check_frame(all);
    require(all.size() == table->size(), "a table has as many rows as it says");
  });
  attempt([&] { check_frame(table->read({.first = table->size() - 1})); });
  attempt([&] { check_frame(table->find_many({0, 4, 5, 128})); });
  attempt([&] {
    Frame added = table->schema();
    for (const int label : {1, 3, 95, 999}) {
      for (Column& level : added.index) level.push_back(label);
      for (Column& column : added.columns) column.push_back(nullptr);
    }
    table->append(added);
    check_frame(table->find(3));
  });
  attempt([&] { table->replace_column(Column("c", std::vector<int64_t>(7))); });
  attempt([&] { table->drop_column("c"); });
}

std::vector<std::string> table_seeds() {
  using enum ColumnType;
  std::vector<std::string> inputs;
  for (const Frame& frame :
       {frame_of(3, integer, 7), frame_of(3, real, 1.5), frame_of(3, string, "tea"),
        frame_of(3, category, "tea"),
        frame_of(3, datetime, DateTime(Date(2027, 1, 2), Time(9, 0), std::chrono::minutes(0))),
        frame_of(0, boolean, true), frame_of(64, boolean, true), frame_of(66, boolean, true)}) {
    inputs.push_back(input_of(Codec<Frame>::encode(frame)));
  }
  // Faults: a header that claims more rows than there is memory for.
  for (const uint64_t rows : {uint64_t{1} << 40U, UINT64_MAX}) {
    const tables::Header header{.rows = rows, .fields = {{0, integer, "c"}, {1, integer, "d"}}};
    inputs.push_back(input_of(Map{header.pack()}));
  }
  return inputs;
}

}  // namespace tenure::fuzz
