// Reading one of 1M keys without deadlines, in random order. Every store has all its data in
// memory, sees the latest write, and hands back a string of the caller's own.

#include <lmdb.h>
#include <rocksdb/cache.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/table.h>
#include <tenure/store.h>

#include "rocksdb_peer.h"
#include "support/temp_dir.h"
#include "targets.h"
#include "workload.h"

namespace tenure::bench {
namespace {

constexpr size_t key_count = 1'000'000;
constexpr int64_t reads = 2'000'000;

void fill(const auto& put) {
  Workload workload(1);
  for (size_t i = 0; i < key_count; ++i) put(Workload::key(i), workload.next_value());
}

void time_reads(benchmark::State& state, const auto& get) {
  Workload workload(key_count);
  for (size_t i = 0; i < key_count; ++i) get(Workload::key(i));  // Warms the caches.
  for ([[maybe_unused]] auto iteration : state) {
    std::string value = get(workload.next_key());
    if (value.size() != Workload::value_size) throw std::runtime_error("a key was not found");
    benchmark::DoNotOptimize(value);
  }
}

void get_from_tenure(benchmark::State& state) {
  const test::TempDir directory;
  const auto store = Store::open("rocksdb:" + directory.path().string());
  fill([&](std::string_view key, std::string_view value) { store->set(key, value); });
  time_reads(state, [&](std::string_view key) { return store->get(key).value_or(""); });
}

void check_lmdb(int code) {
  if (code != MDB_SUCCESS) throw std::runtime_error(mdb_strerror(code));
}

MDB_val lmdb_bytes(std::string_view text) { return {text.size(), const_cast<char*>(text.data())}; }

// Pages are packed full, and one read transaction is renewed for each read: LMDB's cheapest way to
// see the latest write.
void get_from_lmdb(benchmark::State& state) {
  const test::TempDir directory;
  MDB_env* environment = nullptr;
  check_lmdb(mdb_env_create(&environment));
  const std::unique_ptr<MDB_env, void (*)(MDB_env*)> closer(environment, mdb_env_close);
  check_lmdb(mdb_env_set_mapsize(environment, size_t{1} << 30));
  check_lmdb(mdb_env_open(environment, directory.path().c_str(), MDB_NOSYNC, 0600));
  MDB_txn* transaction = nullptr;
  MDB_dbi table = 0;
  check_lmdb(mdb_txn_begin(environment, nullptr, 0, &transaction));
  check_lmdb(mdb_dbi_open(transaction, nullptr, 0, &table));
  fill([&](std::string_view key, std::string_view value) {
    MDB_val key_bytes = lmdb_bytes(key);
    MDB_val value_bytes = lmdb_bytes(value);
    check_lmdb(mdb_put(transaction, table, &key_bytes, &value_bytes, MDB_APPEND));
  });
  check_lmdb(mdb_txn_commit(transaction));

  check_lmdb(mdb_txn_begin(environment, nullptr, MDB_RDONLY, &transaction));
  time_reads(state, [&](std::string_view key) {
    mdb_txn_reset(transaction);
    check_lmdb(mdb_txn_renew(transaction));
    MDB_val key_bytes = lmdb_bytes(key);
    MDB_val value{};
    check_lmdb(mdb_get(transaction, table, &key_bytes, &value));
    return std::string(static_cast<const char*>(value.mv_data), value.mv_size);
  });
  mdb_txn_abort(transaction);
}

// Fully compacted, with Bloom filters and a block cache that holds everything.
void get_from_rocksdb(benchmark::State& state) {
  const test::TempDir directory;
  rocksdb::BlockBasedTableOptions blocks;
  blocks.block_cache = rocksdb::NewLRUCache(size_t{512} << 20);
  blocks.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
  rocksdb::Options options;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(blocks));
  const auto db = create_rocksdb(directory.path(), options);
  rocksdb::WriteOptions unlogged;
  unlogged.disableWAL = true;
  fill([&](std::string_view key, std::string_view value) { check(db->Put(unlogged, key, value)); });
  check(db->CompactRange({}, nullptr, nullptr));

  const rocksdb::ReadOptions defaults;
  time_reads(state, [&](std::string_view key) {
    std::string value;
    check(db->Get(defaults, key, &value));
    return value;
  });
}

BENCHMARK(get_from_tenure)->Name("get/tenure")->Iterations(reads)->UseRealTime();
BENCHMARK(get_from_lmdb)->Name("get/lmdb")->Iterations(reads)->UseRealTime();
BENCHMARK(get_from_rocksdb)->Name("get/rocksdb")->Iterations(reads)->UseRealTime();

const Target beats_lmdb("get/tenure", 2, "get/lmdb");
const Target beats_rocksdb("get/tenure", 5, "get/rocksdb");

}  // namespace
}  // namespace tenure::bench
