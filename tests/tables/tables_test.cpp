#include "tables.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "support/process.h"
#include "support/temp_dir.h"

namespace tenure::test {
namespace {

class Tables : public TableTest {};
TENURE_ON_EVERY_BACKEND(Tables);

Frame of_every_type(int first, int count) {
  Frame frame;
  for (uint8_t type = 0; type <= static_cast<uint8_t>(ColumnType::category); ++type) {
    Column column(std::string(type_name(ColumnType{type})), ColumnType{type});
    for (int row = first; row < first + count; ++row) {
      const Array values{INT64_MIN + row,
                         row % 5 == 0 ? std::nan("") : row / -4.0,
                         row % 3 == 0,
                         std::string(row % 4, '\0'),
                         DateTime(DateTime::Instant(1h * (row - 99) + 1us)),
                         std::to_string(row % 9)};
      column.push_back(row % 11 == type && row < 2000 ? Value() : values[type]);
    }
    frame.columns.push_back(column);
  }
  return frame;
}

TEST_P(Tables, EveryTypeKeepsItsValuesAndNullsAcrossChunksAndAppends) {
  const Table table = make(of_every_type(0, 0));
  int size = 0;
  for (const int count : {1, 998, 1, 0, 1030, 1124}) {
    table.append(of_every_type(size, count));
    size += count;
  }
  const Frame all = of_every_type(0, size);
  EXPECT_EQ(table.size(), 3154U);
  EXPECT_EQ(table.read(), all);
  EXPECT_EQ(ns.get("t").as<Frame>(), all);
  EXPECT_EQ(table.read({995, 10}), of_every_type(995, 10));
  EXPECT_EQ(table.read({3150, 10}), of_every_type(3150, 4));
  EXPECT_EQ(table.read({.first = SIZE_MAX}), table.schema());
  EXPECT_EQ(table.read({}, {"string", "real"}), (Frame{{all.columns[3], all.columns[1]}}));
  EXPECT_EQ(table.column("integer", {0, 2}).values(), (Array{nullptr, INT64_MIN + 1}));
  EXPECT_EQ(table.column("real", {2, 1}).reals()[0], -0.5);
  EXPECT_EQ(table.column("datetime").at(0), DateTime::parse("1969-12-27T21:00:00.000001Z"));
}

TEST_P(Tables, LabelsAndPrefixesAreFoundAsInASortedList) {
  const Array outer{"", "a", std::string("a\0", 2), "ab", "\xff"};
  std::mt19937 random(1);
  std::vector<Tuple> model;  // Each row's labels and number.
  const auto more = [&](int count) {
    Frame frame{{Column("n", ColumnType::integer)},
                {Column("name", ColumnType::category), Column("x", ColumnType::real)}};
    for (int i = 0; i < count; ++i) {
      model.push_back(
          {outer[random() % 5], static_cast<int>(random() % 400) / 2.0 - 99.5, model.size()});
      frame.index[0].push_back(model.back()[0]);
      frame.index[1].push_back(model.back()[1]);
      frame.columns[0].push_back(model.back()[2]);
    }
    return frame;
  };
  const Table table = make(more(3));
  for (const int count : {61, 1, 200, 4000, 30, 5000, 100}) table.append(more(count));
  std::ranges::sort(model);

  const Array labels{Tuple{},        Tuple{"ab"},        Tuple{"a", -3.5},
                     Tuple{"none"},  Tuple{"\xff", 0.0}, Tuple{outer[2]},
                     Tuple{"", 7.0}, Tuple{"ab"}};
  Array expected;
  for (const Value& label : labels) {
    const auto& prefix = label.as<Tuple>();
    for (const Tuple& row : model) {
      if (std::equal(prefix.begin(), prefix.end(), row.begin())) expected.push_back(row[2]);
    }
  }
  EXPECT_EQ(table.find_many(labels).column("n").values(), expected);
  EXPECT_EQ(table.find("a"), table.find(Tuple{"a"}));
  EXPECT_EQ(table.find(Tuple{"a", -0.0}), table.find(Tuple{"a", 0}));
}

TEST_P(Tables, IntegerLabelsSortBySign) {
  const Column labels("label", std::vector<int64_t>{INT64_MAX, -1, INT64_MIN, 255});
  const Table table = make({{Column("n", ColumnType::integer, numbers(4))}, {labels}});
  EXPECT_EQ(table.find(Tuple{}).column("n").values(), (Array{2, 1, 3, 0}));
  EXPECT_EQ(table.find_many(labels.values()), table.read());
}

TEST_P(Tables, ColumnsComeAndGoAndLeaveNoChunks) {
  const Table table = make(numbered(0, 2500));
  const size_t parts = ns.dict("t").size();
  const Column flags("extra", ColumnType::boolean, Array(std::vector<Value>(2500, true)));
  table.add_column(Column("extra", std::vector<double>(2500, 0.5)));
  table.replace_column(flags);
  EXPECT_EQ(table.column("extra"), flags);
  EXPECT_EQ(ns.dict("t").size(), parts + 3);
  table.drop_column("extra");
  EXPECT_EQ(ns.dict("t").size(), parts);
  EXPECT_EQ(table.read(), numbered(0, 2500));
}

TEST_P(Tables, BadInputIsRefusedAndChangesNothing) {
  const Frame frame = numbered(0, 1);
  const Table table = make(frame);
  const Column real("n", std::vector{0.5});
  const Column extra("x", std::vector{0.5});
  EXPECT_ERROR(make({}), InvalidArgument, "at least one");
  EXPECT_ERROR(make({{real, real}}), InvalidArgument, "two columns");
  EXPECT_ERROR(make({{extra}, numbered(0, 2).index}), InvalidArgument, "2 rows, not 1");
  EXPECT_ERROR(make({{real}, {Column("l", ColumnType::string, {std::string(2000, 'x')})}}),
               LimitExceeded, "too long");
  EXPECT_ERROR(table.append({frame.columns}), InvalidArgument, "lack", "label");
  EXPECT_ERROR(table.append({{frame.columns[0], extra}, frame.index}), InvalidArgument, "\"x\"");
  EXPECT_ERROR(table.append({{real}, frame.index}), TypeError, "integer, not real");
  EXPECT_ERROR(table.append({frame.columns, {Column("label", ColumnType::integer, {Value()})}}),
               InvalidArgument, "null");
  EXPECT_ERROR(table.add_column(real), InvalidArgument, "already");
  EXPECT_ERROR(table.add_column(Column("x", ColumnType::real)), InvalidArgument, "0 rows");
  EXPECT_ERROR(table.replace_column(extra), NotFound, "\"x\"");
  EXPECT_ERROR(table.drop_column("label"), InvalidArgument, "index");
  EXPECT_ERROR(table.drop_column("n"), InvalidArgument, "only");
  EXPECT_ERROR(table.read({}, {"x"}), NotFound, "\"x\"");
  EXPECT_ERROR(table.find("text"), TypeError, "label");
  EXPECT_ERROR(table.find(Tuple{1, 2}), InvalidArgument, "levels");
  EXPECT_ERROR(Column("c", ColumnType::integer, {1, 1.5}), TypeError, "row 1");
  EXPECT_ERROR(ns.get("t").as<Series>(), TypeError);
  EXPECT_EQ(table.read(), frame);
  EXPECT_ERROR(make({{real}}).find(1), InvalidArgument, "no index");
  ns.set("t", Map{});
  EXPECT_ERROR(table.size(), TypeError);
}

TEST_P(Tables, AnyDamagedPartIsCorruption) {
  const Table table = make(numbered(0, 70));
  const Dict dict = ns.dict("t");
  for (const auto& [key, part] : dict.items()) {
    if (key == type_key) continue;
    std::string flipped = part.as<Bytes>().data;
    flipped[flipped.size() / 2] ^= 1;
    for (const Value& bad : Array{Bytes{flipped}, Bytes{"short"}, 5}) {
      dict.set(key, bad);
      EXPECT_ERROR(table.find(Tuple{}), Corruption, "\"t\"", key.as<std::string>());
    }
    dict.erase(key);
    EXPECT_ERROR(table.find(Tuple{}), Corruption);
    dict.set(key, part);
  }
  EXPECT_EQ(table.find(Tuple{}).size(), 70U);
}

TEST_P(Tables, HaveLifetimesAliasesAndLocksAlsoInsideContainers) {
  ns.set("report", Map{{"rows", numbered(0, 5)}}, Policy::sliding(10h));
  const auto table = ns.dict("report").get("rows").as<Table>();
  advance(6h);
  table.append(numbered(5, 5));
  EXPECT_TRUE(has_left(table, 10h));
  advance(11h);
  EXPECT_ERROR(table.read(), ObjectGone);

  const Table named = make(numbered(0, 5));
  ns.set("alias", named);
  const auto alias = ns.get("alias").as<Table>();
  alias.append(numbered(5, 1));
  EXPECT_EQ(named.read(), numbered(0, 6));
  const Lock lock = named.lock();
  EXPECT_ERROR(const Lock again = alias.lock(), InvalidArgument);
  EXPECT_ERROR(ns.erase("t"), ObjectReferenced);
  EXPECT_TRUE(is_consistent());
}

TEST_P(Tables, ASeriesIsOneColumn) {
  const auto data = [](const Frame& frame) { return SeriesData{frame.columns[0], frame.index}; };
  ns.set("s", data(numbered(0, 5)));
  const auto series = ns.get("s").as<Series>();
  series.append(data(numbered(5, 5)));
  EXPECT_EQ(series.size(), 10U);
  EXPECT_EQ(series.read({2, 4}), data(numbered(2, 4)));
  EXPECT_EQ(series.find(1).values.values(), (Array{1, 8}));
  series.replace(Column("n", std::vector<double>(10, 0.5)));
  EXPECT_EQ(ns.get("s").as<SeriesData>().values.at(9), 0.5);
}

class PrintedTables : public TableTest {};
TENURE_ON_BACKENDS(PrintedTables, "redis");

TEST_P(PrintedTables, GetShowsRowsOrWhatIsStored) {
  Domain::open(store, "default").ensure_namespace("main").set("r", Array{numbered(7, 2)});
  const auto get = [&](Names words) {
    words.insert(words.begin(), {TENURE_COMMAND, "get", "main/r"});
    const TempDir directory;
    return run(words, {.environment = {"TENURE_URL=" + url()}, .directory = directory.path()}).out;
  };
  EXPECT_EQ(get({}), R"([{"columns":[{"name":"n","type":"integer","values":[7,8]}],)"
                     R"("index":[{"name":"label","type":"integer","values":[0,1]}]}])"
                     "\n");
  EXPECT_EQ(from_json(get({"--stored"}), {.typed = true}).as<Array>()[0].as<Frame>(),
            numbered(7, 2));
}

}  // namespace
}  // namespace tenure::test
