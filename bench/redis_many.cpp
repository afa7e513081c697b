// get_many and set_many of 1,000 scalars on a local Redis, beside MGET and MSET of as many strings.

#include <tenure/tenure.h>

#include "placement.h"
#include "redis_peer.h"
#include "site.h"
#include "support/counting_store.h"
#include "targets.h"
#include "workload.h"

namespace tenure::bench {
namespace {

constexpr size_t name_count = 1000;
constexpr int calls = 30;

enum class Names : uint8_t { existing, fresh };

struct Scene {
  // Makes the arguments of each operation, for the names from this number on.
  void choose_names(size_t first) {
    names.clear();
    entries.clear();
    mget = {"MGET"};
    mset = {"MSET"};
    for (size_t i = first; i < first + name_count; ++i) {
      const std::string name = Workload::key(i);
      const std::string value(workload.next_value());
      names.push_back(name);
      entries.emplace_back(name, value);
      mget.push_back(name);
      mset.insert(mset.end(), {name, value});
    }
  }

  test::RedisServer server;
  SameCore placement{server};
  RedisPeer peer{server};
  std::shared_ptr<test::CountingStore> store =
      std::make_shared<test::CountingStore>(Store::open(server.url() + "?active_expiry=off"));
  Namespace ns = Domain::open(store, "bench").ensure_namespace("values");
  Workload workload{name_count};
  std::vector<std::string> names;
  std::vector<Namespace::Entry> entries;
  std::vector<std::string> mget;
  std::vector<std::string> mset;
};

using Operation = void (*)(Scene&);

constexpr auto operations = std::to_array<std::pair<const char*, Operation>>({
    {"mget", [](Scene& in) { in.peer.call_all(in.mget); }},
    {"get_many", [](Scene& in) { in.ns.get_many(in.names); }},
    {"mset", [](Scene& in) { in.peer.call_all(in.mset); }},
    {"set_many", [](Scene& in) { in.ns.set_many(in.entries); }},
});

void time_operation(benchmark::State& state, Operation operation, Names names) {
  if (!has_redis_or_skips(state)) return;
  Scene scene;
  size_t first = 0;
  scene.choose_names(first);
  scene.ns.set_many(scene.entries);
  scene.peer.call_all(scene.mset);
  const size_t trips = scene.store->round_trips_of([&] {
    for ([[maybe_unused]] auto iteration : state) {
      state.PauseTiming();
      scene.choose_names(names == Names::fresh ? first += name_count : first);
      state.ResumeTiming();
      operation(scene);
    }
  });
  state.counters["round_trips"] = {static_cast<double>(trips), benchmark::Counter::kAvgIterations};
}

[[maybe_unused]] const bool registered = [] {
  for (const auto& [label, names] :
       {std::pair{"/existing", Names::existing}, {"/new", Names::fresh}}) {
    for (const auto& [name, operation] : operations) {
      benchmark::RegisterBenchmark((std::string("redis_many/") + name + label).c_str(),
                                   time_operation, operation, names)
          ->Iterations(calls)
          ->UseRealTime()
          ->Unit(benchmark::kMicrosecond);
    }
  }
  return true;
}();

const Ceiling get_existing("redis_many/get_many/existing#round_trips", 2);
const Ceiling get_new("redis_many/get_many/new#round_trips", 2);
const Ceiling set_existing("redis_many/set_many/existing#round_trips", 2);
const Ceiling set_new("redis_many/set_many/new#round_trips", 2);

}  // namespace
}  // namespace tenure::bench
