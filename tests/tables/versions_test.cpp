// Readers and writers of a table beside each other, and how much a read fetches.

#include <tenure/store_wrapper.h>

#include "tables.h"

namespace tenure::test {
namespace {

class TableVersions : public TableTest {};
TENURE_ON_EVERY_BACKEND(TableVersions);

// Counts the bytes that are read, and runs a function before each call.
class WatchedStore final : public StoreWrapper {
 public:
  using StoreWrapper::StoreWrapper;

  void execute(const BatchView& batch, Replies& replies) override {
    StoreWrapper::execute(batch, replies);
    for (size_t i = 0; i < replies.size(); ++i) {
      for (const Reply& item : replies[i].items()) bytes += item.text().size();
    }
  }

  std::function<void()> before = [] {};
  size_t bytes = 0;

 private:
  void before_call() override { before(); }
};

TEST_P(TableVersions, AReadFinishesThoughRowsAreAppendedBeforeEachOfItsSteps) {
  // New labels keep landing before, among and after the old ones.
  const std::vector<std::function<int64_t(int64_t)>> orders{
      [](int64_t row) { return -row; }, [](int64_t row) { return row * 7919 % 1000; },
      [](int64_t row) { return row; }};
  for (const auto& label : orders) {
    int64_t size = 200;
    const Table writer = make(numbered(0, size, label));
    const auto watched = std::make_shared<WatchedStore>(store);
    const auto reader = through(watched).get("t").as<Table>();
    watched->before = [&] {
      if (size > 20'000) throw std::runtime_error("the read does not finish");
      writer.append(numbered(size, 300, label));
      size += 300;
    };
    const Frame found = reader.find(Tuple{});
    const int64_t before = size;
    EXPECT_EQ(reader.read(), numbered(0, before + 300, label));
    watched->before = [] {};
    EXPECT_EQ(found, make(numbered(0, 500, label)).find(Tuple{}));
  }
}

TEST_P(TableVersions, AReadNeverMixesTwoVersions) {
  const Frame old = numbered(0, 70);
  const Column zeros("n", std::vector<int64_t>(70));
  const std::vector<std::function<void()>> changes{
      [&] { Table(ns.get("t")).replace_column(zeros); }, [&] { make(numbered(50, 90)); },
      [&] { make(numbered(3, 2)); }};
  for (const auto& change : changes) {
    const Frame before = make(old).find(3);
    Frame found;
    interrupt_each_call(
        [&] { make(old); },
        [&](const Domain& other) { found = Table(other.get_namespace("main").get("t")).find(3); },
        change, [&] { EXPECT_TRUE(found == before || found == Table(ns.get("t")).find(3)); });
  }
}

// With 4,000 rows it has enough chunks to be read in pieces.
Frame wide(size_t rows, int64_t value) {
  Frame frame;
  for (int i = 0; i < 64; ++i) {
    frame.columns.emplace_back(std::to_string(i), std::vector<int64_t>(rows, value));
  }
  return frame;
}

TEST_P(TableVersions, ALongReadFinishesThoughRowsAreAppendedBeforeEachOfItsSteps) {
  const Table writer = make(wide(4000, 1));
  const auto watched = std::make_shared<WatchedStore>(store);
  const auto reader = through(watched).get("t").as<Table>();
  int steps = 0;
  watched->before = [&] {
    if (++steps > 10) throw std::runtime_error("the read does not finish");
    writer.append(wide(1, 1));
  };
  EXPECT_TRUE(reader.read() == wide(4001, 1));
}

TEST_P(TableVersions, ALongReadNeverMixesTwoCopiesOfATable) {
  // They have the same lineage and length, and differ in all but their first row.
  make(wide(0, 0)).append(wide(1, 0));
  const Map start = ns.dict("t").snapshot();
  const auto grown = [&](int64_t value) {
    ns.set("t", start);
    Table(ns.get("t")).append(wide(4000, value));
    return ns.dict("t").snapshot();
  };
  const Value first = grown(1);
  const Value second = grown(2);
  Frame found;
  interrupt_each_call(
      [&] { ns.set("t", first); },
      [&](const Domain& other) { found = Table(other.get_namespace("main").get("t")).read(); },
      [&] { ns.set("t", second); },
      [&] { EXPECT_TRUE(found == first.as<Frame>() || found == second.as<Frame>()); });
}

TEST_P(TableVersions, WritersLoseNoRows) {
  const Table table = make(numbered(0, 0));
  in_parallel([&](int thread) {
    for (int i = 0; i < 10; ++i) {
      table.append(numbered(30 * i, 30, [&](int64_t /*row*/) { return thread; }));
    }
  });
  for (int thread = 0; thread < 4; ++thread) {
    EXPECT_EQ(table.find(thread).column("n").values(), numbers(300));
  }
}

TEST_P(TableVersions, SmallReadsAndAppendsFetchLittleOfALargeTable) {
  const auto label = [](int64_t row) { return row; };
  make(numbered(0, 30'000, label));  // Over a megabyte.
  const auto watched = std::make_shared<WatchedStore>(store);
  const auto table = through(watched).get("t").as<Table>();
  EXPECT_EQ(table.column("n", {5000, 100}).size(), 100U);
  EXPECT_LT(std::exchange(watched->bytes, 0), 10'000U);
  EXPECT_EQ(table.find(12'345), numbered(12'345, 1, label));
  EXPECT_LT(std::exchange(watched->bytes, 0), 30'000U);
  table.append(numbered(30'000, 100, label));
  EXPECT_LT(watched->bytes, 30'000U);
}

}  // namespace
}  // namespace tenure::test
