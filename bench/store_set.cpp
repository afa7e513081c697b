// Writes that survive the death of the process, to a given number of keys in random order.

#include <tenure/store.h>

#include "rocksdb_peer.h"
#include "support/temp_dir.h"
#include "targets.h"
#include "workload.h"

namespace tenure::bench {
namespace {

constexpr int64_t writes = 10'000'000;
// A shorter run keeps the suite quick, and spares RocksDB its deeper compactions.
constexpr int64_t peer_writes = 2'000'000;

// The time includes closing the store, and so the last fold.
void set_in_tenure(benchmark::State& state) {
  const test::TempDir directory;
  Workload workload(state.range());
  auto store = Store::open("rocksdb:" + directory.path().string());
  int64_t left = state.max_iterations;
  for ([[maybe_unused]] auto iteration : state) {
    store->set(workload.next_key(), workload.next_value());
    if (--left == 0) store.reset();
  }
}

// With the default options: a log that is written but not synced. The last flush is not timed.
void put_in_rocksdb(benchmark::State& state) {
  const test::TempDir directory;
  Workload workload(state.range());
  const auto db = create_rocksdb(directory.path());
  const rocksdb::WriteOptions defaults;
  for ([[maybe_unused]] auto iteration : state) {
    check(db->Put(defaults, workload.next_key(), workload.next_value()));
  }
}

void key_counts(benchmark::internal::Benchmark* family) {
  family->Arg(1'000)->Arg(1'000'000)->UseRealTime()->MeasureProcessCPUTime();
}

BENCHMARK(set_in_tenure)->Name("set/tenure")->Apply(key_counts)->Iterations(writes);
BENCHMARK(put_in_rocksdb)->Name("set/rocksdb")->Apply(key_counts)->Iterations(peer_writes);

const Target with_few_keys("set/tenure/1000", 15, "set/rocksdb/1000");
const Target with_many_keys("set/tenure/1000000", 4, "set/rocksdb/1000000");

}  // namespace
}  // namespace tenure::bench
