// Object operations on a local Redis: the round trips that each takes, and its latency beside that
// of a bare GET through hiredis. tests/objects/round_trips_test.cpp holds the counts to limits.

#include <tenure/tenure.h>

#include "redis_peer.h"
#include "site.h"
#include "support/counting_store.h"
#include "targets.h"
#include "workload.h"

namespace tenure::bench {
namespace {

constexpr size_t key_count = 1000;
constexpr int calls = 5000;

// A server of its own with scalars, counters, a list, a dict and a tree, all under one policy.
struct Scene {
  explicit Scene(const Policy& policy)
      : ns(Domain::open(store, "bench").ensure_namespace("values", policy)),
        counters(Domain::open(store, "bench").ensure_namespace("counters", policy)) {
    std::vector<Namespace::Entry> entries;
    entries.reserve(key_count);
    for (size_t i = 0; i < key_count; ++i) {
      entries.emplace_back(Workload::key(i), workload.next_value());
    }
    ns.set_many(entries);
    dict.merge(Map(std::vector<Dict::Item>(entries.begin(), entries.end())));
    list.extend(Array(std::vector<Value>(calls + 1, workload.next_value())));
    ns.set("tree", tree);
  }

  test::RedisServer server;
  std::shared_ptr<test::CountingStore> store =
      std::make_shared<test::CountingStore>(Store::open(server.url() + "?active_expiry=off"));
  Workload workload{key_count};
  Namespace ns;
  Namespace counters;
  List list = ns.get_or_create("list", Array{}).as<List>();
  Dict dict = ns.get_or_create("dict", Map{}).as<Dict>();
  Value tree = Array(std::vector<Value>(1000, Map{{workload.next_key(), workload.next_value()}}));
};

struct Operation {
  const char* name;
  int iterations;
  void (*run)(Scene&);
};

constexpr auto operations = std::to_array<Operation>({
    {"get", calls, [](Scene& in) { in.ns.get(in.workload.next_key()); }},
    {"set", calls, [](Scene& in) { in.ns.set(in.workload.next_key(), in.workload.next_value()); }},
    {"increment", calls, [](Scene& in) { in.counters.increment(in.workload.next_key()); }},
    {"push", calls, [](Scene& in) { in.list.push_back(in.workload.next_value()); }},
    {"pop", calls, [](Scene& in) { in.list.pop_front(); }},
    {"dict_get", calls, [](Scene& in) { in.dict.get(in.workload.next_key()); }},
    {"dict_set", calls,
     [](Scene& in) { in.dict.set(in.workload.next_key(), in.workload.next_value()); }},
    {"store_1000_containers", 20, [](Scene& in) { in.ns.set("tree", in.tree); }},
    {"snapshot_1000_containers", 20, [](Scene& in) { in.ns["tree"].snapshot(); }},
});

void time_operation(benchmark::State& state, const Operation& operation, const Policy& policy) {
  if (!has_redis_or_skips(state)) return;
  Scene scene(policy);
  operation.run(scene);  // Loads the script.
  const size_t trips = scene.store->round_trips_of([&] {
    for ([[maybe_unused]] auto iteration : state) operation.run(scene);
  });
  state.counters["round_trips"] = {static_cast<double>(trips), benchmark::Counter::kAvgIterations};
}

void bare_get(benchmark::State& state) {
  if (!has_redis_or_skips(state)) return;
  const test::RedisServer server;
  RedisPeer peer(server);
  Workload workload(key_count);
  for (size_t i = 0; i < key_count; ++i)
    peer.call({"SET", Workload::key(i), workload.next_value()});
  for ([[maybe_unused]] auto iteration : state) peer.call({"GET", workload.next_key()});
}

BENCHMARK(bare_get)->Name("redis/bare_get")->Iterations(calls)->UseRealTime();

[[maybe_unused]] const bool registered = [] {
  for (const Operation& operation : operations) {
    for (const auto& [label, policy] : {std::pair{"/permanent", Policy::permanent()},
                                        {"/sliding", Policy::sliding(std::chrono::hours(1))}}) {
      const std::string name = std::string("redis/") + operation.name + label;
      benchmark::RegisterBenchmark(name.c_str(), time_operation, operation, policy)
          ->Iterations(operation.iterations)
          ->UseRealTime();
    }
  }
  return true;
}();

}  // namespace
}  // namespace tenure::bench
