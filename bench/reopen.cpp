// Opening a directory of 1M keys, beside one scan of as many rows in a RocksDB that is already
// open. The files are in the page cache.

#include "contender.h"
#include "rocksdb_peer.h"
#include "targets.h"
#include "workload.h"

namespace tenure::bench {
namespace {

constexpr size_t key_count = 1'000'000;

void add_string(Batch& batch, std::string_view key, std::string_view value) {
  batch.add(Op::set, key, value, "EX", 3600);
}

// Packed, it is as long as the value.
void add_hash(Batch& batch, std::string_view key, std::string_view value) {
  const auto part = [&](size_t index) { return value.substr(index * 10, 10); };
  batch.add(Op::hset, key, "name", part(0), "mail", part(1), "town", part(2), "role", part(3));
}

// The keys are written out of order, so the sorted runs that are left overlap.
void reopen(benchmark::State& state, decltype(add_string)* add) {
  const test::TempDir directory;
  const std::string url = "rocksdb:" + directory.path().string();
  Workload workload(1);
  Contender::embedded(Store::open(url))->run_each(0, key_count, [&](Batch& batch, size_t number) {
    add(batch, Workload::key(Workload::scattered(number, key_count)), workload.next_value());
  });
  for ([[maybe_unused]] auto iteration : state) {
    auto store = Store::open(url);
    state.PauseTiming();
    if (store->stats().keys != key_count) throw std::runtime_error("keys were lost");
    store.reset();
    state.ResumeTiming();
  }
}

// Fully compacted, which is its quickest.
void scan_rocksdb(benchmark::State& state) {
  const test::TempDir directory;
  const auto db = create_rocksdb(directory.path());
  Workload workload(1);
  rocksdb::WriteOptions unlogged;
  unlogged.disableWAL = true;
  for (size_t i = 0; i < key_count; ++i) {
    check(db->Put(unlogged, Workload::key(i), workload.next_value()));
  }
  check(db->CompactRange({}, nullptr, nullptr));
  rocksdb::ReadOptions uncached;
  uncached.fill_cache = false;
  for ([[maybe_unused]] auto iteration : state) {
    const std::unique_ptr<rocksdb::Iterator> row(db->NewIterator(uncached));
    size_t bytes = 0;
    for (row->SeekToFirst(); row->Valid(); row->Next()) bytes += row->value().size();
    if (bytes != key_count * Workload::value_size) throw std::runtime_error("rows were lost");
  }
}

void thrice(benchmark::internal::Benchmark* family) {
  family->Iterations(3)->UseRealTime()->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(reopen, strings, add_string)->Name("reopen/strings")->Apply(thrice);
BENCHMARK_CAPTURE(reopen, hashes, add_hash)->Name("reopen/hashes")->Apply(thrice);
BENCHMARK(scan_rocksdb)->Name("reopen/rocksdb_scan")->Apply(thrice);

const Target with_strings("reopen/strings", 1 / 4.0, "reopen/rocksdb_scan");
const Target with_hashes("reopen/hashes", 1 / 4.0, "reopen/rocksdb_scan");

}  // namespace
}  // namespace tenure::bench
