// Writes to nested containers of 1,000 sliding trees on Redis, beside a bare hiredis GET. Both go
// by TCP on loopback. The targets are for a client and a server on different cores. On one core a
// round trip costs little, so the difference there is the work of the script and the client.

#include <tenure/tenure.h>

#include <random>

#include "placement.h"
#include "redis_peer.h"
#include "site.h"
#include "targets.h"
#include "workload.h"

namespace tenure::bench {
namespace {

using Cores = Placement::Cores;

constexpr size_t tree_count = 1000;
constexpr size_t fields_in_dict = 16;
constexpr int calls = 10'000;

struct Scene {
  Scene() {
    const SameCore placement(server);
    std::vector<Namespace::Entry> trees;
    for (size_t i = 0; i < tree_count; ++i) {
      trees.emplace_back(Workload::key(i), Map{{"events", Array{}}, {"settings", Map{}}});
      peer.call({"SET", Workload::key(i), workload.next_value()});
    }
    ns.set_many(trees, Policy::sliding(std::chrono::hours(1)));
    for (const auto& [name, tree] : trees) {
      const Dict root = ns.dict(name);
      lists.push_back(root.list("events"));
      dicts.push_back(root.dict("settings"));
    }
  }

  size_t any_tree() { return random() % tree_count; }

  test::RedisServer server{{.tcp = true}};
  RedisPeer peer{server};
  Namespace ns = Domain::open(server.url(), "bench").ensure_namespace("trees");
  Workload workload{tree_count};
  Workload fields{fields_in_dict};
  std::mt19937_64 random{1};
  std::vector<List> lists;
  std::vector<Dict> dicts;
};

using Operation = void (*)(Scene&);

constexpr auto operations = std::to_array<std::pair<const char*, Operation>>({
    {"bare_get", [](Scene& in) { in.peer.call({"GET", in.workload.next_key()}); }},
    {"push", [](Scene& in) { in.lists[in.any_tree()].push_back(in.workload.next_value()); }},
    {"dict_set",
     [](Scene& in) {
       in.dicts[in.any_tree()].set(in.fields.next_key(), in.workload.next_value());
     }},
});

void time_operation(benchmark::State& state, Operation operation, Cores cores) {
  if (!has_redis_or_skips(state)) return;
  static Scene scene;
  const Placement placement(scene.server, cores);
  for ([[maybe_unused]] auto iteration : state) operation(scene);
}

[[maybe_unused]] const bool registered = [] {
  for (const auto& [label, cores] :
       {std::pair{"/two_cores", Cores::two}, {"/one_core", Cores::one}}) {
    for (const auto& [name, operation] : operations) {
      benchmark::RegisterBenchmark((std::string("redis_trees/") + name + label).c_str(),
                                   time_operation, operation, cores)
          ->Iterations(calls)
          ->UseRealTime()
          ->Unit(benchmark::kMicrosecond);
    }
  }
  return true;
}();

const Target push_target("redis_trees/push/two_cores", 1 / 1.8, "redis_trees/bare_get/two_cores");
const Target dict_set_target("redis_trees/dict_set/two_cores", 1 / 1.8,
                             "redis_trees/bare_get/two_cores");

}  // namespace
}  // namespace tenure::bench
