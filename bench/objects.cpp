// Objects on the embedded store, against RocksDB's plain reads and writes. The peers are those of
// store_get.cpp and store_set.cpp.

#include <tenure/tenure.h>

#include <random>

#include "rocksdb_peer.h"
#include "support/temp_dir.h"
#include "targets.h"
#include "workload.h"

namespace tenure::bench {
namespace {

constexpr size_t scalar_count = 1'000'000;
constexpr size_t tree_count = 1000;
constexpr size_t keys_per_dict = 100;
constexpr int64_t reads = 2'000'000;
constexpr int64_t writes = 2'000'000;

Namespace open_in(const test::TempDir& directory) {
  return Domain::open("rocksdb:" + directory.path().string(), "bench").ensure_namespace("objects");
}

// One of 1M strings, in random order.
void get_scalar(benchmark::State& state) {
  const test::TempDir directory;
  const Namespace ns = open_in(directory);
  Workload workload(scalar_count);
  for (size_t i = 0; i < scalar_count; ++i) ns.set(Workload::key(i), workload.next_value());
  for (size_t i = 0; i < scalar_count; ++i) ns.get(Workload::key(i));  // Warms the caches.
  for ([[maybe_unused]] auto iteration : state) {
    Value value = ns.get(workload.next_key());
    benchmark::DoNotOptimize(value);
  }
}

// Each write goes to a child of a random tree, and renews that tree. The time includes closing the
// store, and so the last fold.
void time_tree_writes(benchmark::State& state, const auto& child_of, const auto& write) {
  const test::TempDir directory;
  std::vector<decltype(child_of(std::declval<Dict>()))> children;
  {
    const Namespace ns = open_in(directory);
    for (size_t i = 0; i < tree_count; ++i) {
      ns.set(Workload::key(i), Map{{"user", i}, {"events", Array{}}, {"state", Map{}}},
             Policy::sliding(std::chrono::hours(1)));
      children.push_back(child_of(ns.dict(Workload::key(i))));
    }
  }
  Workload workload(keys_per_dict);
  std::minstd_rand random(tree_count);
  int64_t left = state.max_iterations;
  for ([[maybe_unused]] auto iteration : state) {
    write(children[random() % tree_count], workload);
    if (--left == 0) children.clear();
  }
}

void push_in_trees(benchmark::State& state) {
  time_tree_writes(
      state, [](const Dict& root) { return root.list("events"); },
      [](const List& list, Workload& workload) { list.push_back(workload.next_value()); });
}

void set_in_trees(benchmark::State& state) {
  time_tree_writes(
      state, [](const Dict& root) { return root.dict("state"); },
      [](const Dict& dict, Workload& workload) {
        dict.set(workload.next_key(), workload.next_value());
      });
}

void open_write_close(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    Domain::open("memory:", "bench").ensure_namespace("objects").set("greeting", "hello");
  }
}

// Only the opening is timed.
void open_rocksdb(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    const test::TempDir directory;
    const auto start = std::chrono::steady_clock::now();
    const auto db = create_rocksdb(directory.path());
    state.SetIterationTime(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
}

void with_folds(benchmark::internal::Benchmark* runs) {
  runs->Iterations(writes)->UseRealTime()->MeasureProcessCPUTime();
}

BENCHMARK(get_scalar)->Name("get/object")->Iterations(reads)->UseRealTime();
BENCHMARK(push_in_trees)->Name("set/trees/push_back")->Apply(with_folds);
BENCHMARK(set_in_trees)->Name("set/trees/dict")->Apply(with_folds);
BENCHMARK(open_write_close)->Name("open/domain")->Iterations(5000)->UseRealTime();
BENCHMARK(open_rocksdb)->Name("open/rocksdb")->Iterations(50)->UseManualTime();

const Target gets("get/object", 4, "get/rocksdb");
const Target pushes("set/trees/push_back", 4, "set/rocksdb/1000");
const Target sets("set/trees/dict", 4, "set/rocksdb/1000");
const Target opens("open/domain", 50, "open/rocksdb");

}  // namespace
}  // namespace tenure::bench
