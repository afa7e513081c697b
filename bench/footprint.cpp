// What 1M keys with deadlines cost while nothing happens: resident memory, and CPU time.

#include <tenure/domain.h>
#include <tenure/namespace.h>

#include <thread>

#include "contender.h"
#include "site.h"
#include "support/process_usage.h"
#include "targets.h"

namespace tenure::bench {
namespace {

using namespace std::chrono_literals;

constexpr size_t key_count = 1'000'000;

// Both stores are in new server processes, which have no freed memory to use again.
void memory_of(benchmark::State& state, const char* kind) {
  LaunchedServer server(kind);
  if (!server.runs_or_skips(state)) return;
  const auto client = Contender::client_of(server);
  const auto resident = [&] {
    return static_cast<double>(test::process_status("VmRSS", server.pid()));
  };
  const double before = resident();
  for ([[maybe_unused]] auto iteration : state) client->fill(0, key_count, from_now(1h));
  std::this_thread::sleep_for(500ms);  // For Valkey to finish rehashing.
  state.counters["bytes_per_key"] = (resident() - before) / key_count;
}

// The domain has a tree with a deadline, so its upkeep has something to watch too.
void idle(benchmark::State& state, const char* backend) {
  constexpr std::chrono::duration<double> watched = 3s;
  const Site site(backend);
  const auto store = Store::open(site.url());
  Namespace carts = Domain::open(store, "bench").ensure_namespace("carts", Policy::sliding(1h));
  carts.set("cart", Map{{"items", Array{}}});
  Contender::embedded(store)->fill(0, key_count, from_now(1h));
  std::this_thread::sleep_for(2s);  // For the last sync, fold and compaction.
  const double before = test::cpu_seconds();
  for ([[maybe_unused]] auto iteration : state) std::this_thread::sleep_for(watched);
  state.counters["percent_of_core"] = 100 * (test::cpu_seconds() - before) / watched.count();
}

void once(benchmark::internal::Benchmark* family) {
  family->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(memory_of, tenure, "memory")->Name("resident/tenure")->Apply(once);
BENCHMARK_CAPTURE(memory_of, valkey, "valkey")->Name("resident/valkey")->Apply(once);
BENCHMARK_CAPTURE(idle, memory, "memory")->Name("idle/memory")->Apply(once);
BENCHMARK_CAPTURE(idle, rocksdb, "rocksdb")->Name("idle/rocksdb")->Apply(once);

const Target smaller("resident/tenure#bytes_per_key", 1 / 0.9, "resident/valkey#bytes_per_key");
const Ceiling idle_in_memory("idle/memory#percent_of_core", 0.1);
const Ceiling idle_on_disk("idle/rocksdb#percent_of_core", 0.1);

}  // namespace
}  // namespace tenure::bench
