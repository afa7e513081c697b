// Tables of 10 numeric columns on a local Redis: a column beside a bare GET of as many bytes, and
// work on 100 rows in a large table beside the same in a small one.

#include <tenure/table.h>
#include <tenure/tenure.h>

#include <random>

#include "redis_peer.h"
#include "site.h"
#include "targets.h"

namespace tenure::bench {
namespace {

constexpr int64_t small = 10'000;
constexpr int64_t large = 1'000'000;
constexpr int64_t batch = 100;

int64_t scramble(int64_t number) {
  return static_cast<int64_t>(static_cast<uint64_t>(number) * 0x9e3779b97f4a7c15U);
}

// How a row is labelled. Either way the labels come in no order.
enum class Labels : uint8_t {
  grouped,    // (group, row), with 100 consecutive rows in a group.
  scattered,  // One label of its own.
};

Frame make_rows(Labels labels, int64_t first, int64_t count) {
  std::vector<int64_t> outer;
  std::vector<int64_t> inner;
  for (int64_t row = first; row < first + count; ++row) {
    outer.push_back(scramble(labels == Labels::grouped ? row / batch : row));
    inner.push_back(row);
  }
  Frame frame{.index = {Column("label", outer)}};
  if (labels == Labels::grouped) frame.index.emplace_back("row", inner);
  const std::vector<double> values(inner.begin(), inner.end());
  for (int i = 0; i < 10; ++i) frame.columns.emplace_back("c" + std::to_string(i), values);
  return frame;
}

// One server for all, since a large table takes a while to store.
struct Scene {
  static Scene& shared() {
    static Scene scene;
    return scene;
  }

  // It has about `rows` rows: one that appends have grown by a fifth is stored again.
  Table table(Labels labels, int64_t rows) const {
    const std::string name = std::to_string(rows) + (labels == Labels::grouped ? "g" : "s");
    if (!ns.contains(name) || std::cmp_greater(Table(ns.get(name)).size(), rows + rows / 5)) {
      ns.set(name, make_rows(labels, 0, rows));
    }
    return Table(ns.get(name));
  }

  int64_t below(int64_t end) { return static_cast<int64_t>(random() % end); }

  test::RedisServer server;
  Namespace ns = Domain::open(server.url() + "?active_expiry=off", "bench").ensure_namespace("t");
  std::mt19937_64 random{1};
};

void bare_get(benchmark::State& state) {
  if (!has_redis_or_skips(state)) return;
  RedisPeer peer(Scene::shared().server);
  const std::string bytes(large * sizeof(double), 'x');
  peer.call({"SET", "column", bytes});
  for ([[maybe_unused]] auto iteration : state) peer.call({"GET", "column"});
}

struct Operation {
  const char* name;
  Labels labels;
  void (*run)(const Table&, int64_t rows);
};

constexpr Operation read_column{"column", Labels::grouped, [](const Table& table, int64_t rows) {
                                  table.column("c3", {.count = static_cast<size_t>(rows)});
                                }};

constexpr auto reads = std::to_array<Operation>({
    {"range", Labels::grouped,
     [](const Table& table, int64_t rows) {
       table.read({static_cast<size_t>(Scene::shared().below(rows - batch)), batch});
     }},
    {"label", Labels::grouped,
     [](const Table& table, int64_t rows) {
       table.find(scramble(Scene::shared().below(rows / batch)));
     }},
    {"scattered_labels", Labels::scattered,
     [](const Table& table, int64_t rows) {
       Array labels;
       for (int i = 0; i < batch; ++i) labels.push_back(scramble(Scene::shared().below(rows)));
       table.find_many(labels);
     }},
});

void time_read(benchmark::State& state, const Operation& operation, int64_t rows) {
  if (!has_redis_or_skips(state)) return;
  const Table table = Scene::shared().table(operation.labels, rows);
  for ([[maybe_unused]] auto iteration : state) operation.run(table, rows);
}

void time_append(benchmark::State& state, Labels labels, int64_t rows) {
  if (!has_redis_or_skips(state)) return;
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    const Table table = Scene::shared().table(labels, rows);
    const Frame added = make_rows(labels, static_cast<int64_t>(table.size()), batch);
    state.ResumeTiming();
    table.append(added);
  }
}

template <class... Args>
void add(const std::string& name, int iterations, const Args&... args) {
  benchmark::RegisterBenchmark(("table/" + name).c_str(), args...)
      ->Iterations(iterations)
      ->UseRealTime()
      ->Unit(benchmark::kMicrosecond);
}

[[maybe_unused]] const bool registered = [] {
  add("bare_get", 20, &bare_get);
  add("column", 20, &time_read, read_column, large);
  for (const auto& [size, rows] : {std::pair{"/10k", small}, {"/1m", large}}) {
    for (const Operation& read : reads) {
      add(read.name + std::string(size), read.labels == Labels::grouped ? 300 : 20, &time_read,
          read, rows);
    }
    add("append" + std::string(size), 100, &time_append, Labels::grouped, rows);
    add("scattered_append" + std::string(size), 100, &time_append, Labels::scattered, rows);
  }
  return true;
}();

const Target column_target("table/column", 1 / 2.0, "table/bare_get");
const Target range_target("table/range/1m", 1 / 2.0, "table/range/10k");
const Target label_target("table/label/1m", 1 / 2.0, "table/label/10k");
const Target scattered_label_target("table/scattered_labels/1m", 1 / 2.0,
                                    "table/scattered_labels/10k");
const Target append_target("table/append/1m", 1 / 2.0, "table/append/10k");
const Target scattered_append_target("table/scattered_append/1m", 1 / 2.0,
                                     "table/scattered_append/10k");

}  // namespace
}  // namespace tenure::bench
