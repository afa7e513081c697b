// Setting a key of a dict five levels down in a sliding tree, which renews the whole tree. The
// size of the tree should not matter.

#include <tenure/tenure.h>

#include "placement.h"
#include "site.h"
#include "support/redis_server.h"
#include "support/temp_dir.h"
#include "targets.h"
#include "workload.h"

namespace tenure::bench {
namespace {

constexpr int depth = 5;
constexpr size_t key_count = 1000;
constexpr int64_t small_tree = 10;
constexpr int64_t large_tree = 100'000;

// A list of `containers` nested ones in all. Its first element is a chain of dicts.
Array tree_of(int64_t containers) {
  Value chain = Map{};
  for (int level = 1; level < depth; ++level) chain = Map{{"next", chain}};
  Array tree;
  tree.push_back(chain);
  for (int64_t i = depth; i < containers; ++i) tree.push_back(Map{{"id", i}});
  return tree;
}

void time_writes(benchmark::State& state, const std::string& url) {
  const Namespace ns = Domain::open(url, "bench").ensure_namespace("trees");
  ns.set("tree", tree_of(state.range(0)), Policy::sliding(std::chrono::hours(1)));
  Dict deep = ns.list("tree").dict(0);
  for (int level = 1; level < depth; ++level) deep = deep.dict("next");
  Workload workload(key_count);
  for (size_t i = 0; i < key_count; ++i) deep.set(Workload::key(i), workload.next_value());
  for ([[maybe_unused]] auto iteration : state) {
    deep.set(workload.next_key(), workload.next_value());
  }
}

void in_memory(benchmark::State& state) { time_writes(state, "memory:"); }

void on_rocksdb(benchmark::State& state) {
  const test::TempDir directory;
  time_writes(state, "rocksdb:" + directory.path().string());
}

void on_redis(benchmark::State& state) {
  if (!has_redis_or_skips(state)) return;
  const test::RedisServer server;
  const SameCore placement(server);
  time_writes(state, server.url());
}

void both_sizes(benchmark::internal::Benchmark* runs) {
  runs->Arg(small_tree)->Arg(large_tree)->UseRealTime();
}

BENCHMARK(in_memory)->Name("deep_write/memory")->Apply(both_sizes)->Iterations(500'000);
BENCHMARK(on_rocksdb)->Name("deep_write/rocksdb")->Apply(both_sizes)->Iterations(500'000);
BENCHMARK(on_redis)->Name("deep_write/redis")->Apply(both_sizes)->Iterations(20'000);

const Target flat_in_memory("deep_write/memory/100000", 1 / 1.2, "deep_write/memory/10");
const Target flat_on_rocksdb("deep_write/rocksdb/100000", 1 / 1.2, "deep_write/rocksdb/10");
const Target flat_on_redis("deep_write/redis/100000", 1 / 1.2, "deep_write/redis/10");

}  // namespace
}  // namespace tenure::bench
