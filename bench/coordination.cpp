// Locks, aliases and contended counters: round trips on Redis, and how soon a waiter is woken.

#include <tenure/tenure.h>

#include <algorithm>
#include <future>
#include <thread>

#include "placement.h"
#include "site.h"
#include "support/counting_store.h"
#include "targets.h"

namespace tenure::bench {
namespace {

using std::chrono::steady_clock;

constexpr int writer_count = 8;
constexpr int increments_each = 500;

struct Scene {
  Scene() {
    ns.set("direct", Map{{"n", 1}, {"inner", Map{{"n", 1}}}});
    ns.set("alias_of_named", ns.dict("direct"));
    ns.set("alias_of_nested", ns.dict("direct").dict("inner"));
    ns.increment("hits");
  }

  test::RedisServer server;
  SameCore placement{server};
  std::shared_ptr<test::CountingStore> store =
      std::make_shared<test::CountingStore>(Store::open(server.url() + "?active_expiry=off"));
  Namespace ns = Domain::open(store, "bench").ensure_namespace("main");
};

// prepare(ns) returns the work of one iteration, which makes `calls` calls.
template <class Prepare>
void count_round_trips(benchmark::State& state, int calls, const Prepare& prepare) {
  if (!has_redis_or_skips(state)) return;
  const Scene scene;
  const auto work = prepare(scene.ns);
  const size_t round_trips = scene.store->round_trips_of([&] {
    for ([[maybe_unused]] auto iteration : state) work();
  });
  state.counters["round_trips"] = {static_cast<double>(round_trips) / calls,
                                   benchmark::Counter::kAvgIterations};
}

void lock_and_unlock(benchmark::State& state) {
  count_round_trips(state, 1,
                    [](const Namespace& ns) { return [ns] { ns.lock("job").unlock(); }; });
}

void read_by_name(benchmark::State& state, const char* name) {
  count_round_trips(state, 1, [=](const Namespace& ns) { return [=] { ns.dict(name).get("n"); }; });
}

void read_by_handle(benchmark::State& state, const char* name) {
  count_round_trips(state, 1,
                    [=](const Namespace& ns) { return [dict = ns.dict(name)] { dict.get("n"); }; });
}

void increment_together(const Namespace& ns) {
  std::array<std::jthread, writer_count> writers;
  for (std::jthread& writer : writers) {
    writer = std::jthread([&] {
      for (int i = 0; i < increments_each; ++i) ns.increment("hits");
    });
  }
}

void contended_increment(benchmark::State& state) {
  count_round_trips(state, writer_count * increments_each,
                    [](const Namespace& ns) { return [ns] { increment_together(ns); }; });
}

// From just before unlock() until the waiter's lock() has returned.
void time_wake_ups(benchmark::State& state, const char* backend) {
  if (!Site::exists_or_skips(backend, state)) return;
  const Site site(backend);
  const Namespace ns = Domain::open(site.url(), "bench").ensure_namespace("main");
  std::vector<double> millis;
  for ([[maybe_unused]] auto iteration : state) {
    Lock held = ns.lock("job");
    auto woken = std::async(std::launch::async, [&] {
      const Lock next = ns.lock("job");
      return steady_clock::now();
    });
    std::this_thread::sleep_for(Millis(3));  // For the waiter to block.
    const auto released = steady_clock::now();
    held.unlock();
    const std::chrono::duration<double> delay = woken.get() - released;
    state.SetIterationTime(delay.count());
    millis.push_back(delay.count() * 1000);
  }
  std::ranges::sort(millis);
  state.counters["median_ms"] = millis[millis.size() / 2];
  state.counters["worst_ms"] = millis.back();
}

void counted(benchmark::internal::Benchmark* runs) { runs->Iterations(2000)->UseRealTime(); }
void woken(benchmark::internal::Benchmark* runs) { runs->Iterations(300)->UseManualTime(); }

BENCHMARK(lock_and_unlock)->Apply(counted);
BENCHMARK_CAPTURE(read_by_name, direct, "direct")->Apply(counted);
BENCHMARK_CAPTURE(read_by_name, alias_of_named, "alias_of_named")->Apply(counted);
BENCHMARK_CAPTURE(read_by_name, alias_of_nested, "alias_of_nested")->Apply(counted);
BENCHMARK_CAPTURE(read_by_handle, direct, "direct")->Apply(counted);
BENCHMARK_CAPTURE(read_by_handle, alias_of_named, "alias_of_named")->Apply(counted);
BENCHMARK_CAPTURE(read_by_handle, alias_of_nested, "alias_of_nested")->Apply(counted);
BENCHMARK(contended_increment)->Iterations(3)->UseRealTime();
BENCHMARK_CAPTURE(time_wake_ups, memory, "memory")->Name("lock_wake/memory")->Apply(woken);
BENCHMARK_CAPTURE(time_wake_ups, rocksdb, "rocksdb")->Name("lock_wake/rocksdb")->Apply(woken);
BENCHMARK_CAPTURE(time_wake_ups, redis, "redis")->Name("lock_wake/redis")->Apply(woken);

}  // namespace
}  // namespace tenure::bench
