#include <future>

#include "redis/server_test.h"
#include "support/loopback.h"
#include "support/once_available.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

class ServerStates : public ServerTest {
 protected:
  // The wait must last its time with few requests, and then see an element.
  void expect_calm_waits(Store& waiting) {
    const int before = std::stoi(server->info("total_commands_processed"));
    const auto start = std::chrono::steady_clock::now();
    waiting.wait("empty", 100ms, {});
    EXPECT_GE(std::chrono::steady_clock::now() - start, 100ms);
    EXPECT_LT(std::stoi(server->info("total_commands_processed")) - before, 20);
    auto waiter = std::async(std::launch::async, [&] { waiting.wait("jobs", 2min, {}); });
    EXPECT_EQ(waiter.wait_for(30s), std::future_status::ready);
  }

  std::string guarded_read(std::string_view key) {
    Batch batch;
    batch.guard(expect::present(), Op::get, key);
    batch.add(Op::get, key);
    return outcome(*store, batch);
  }
};

TEST_F(ServerStates, WithFullMemoryGrowthFailsWholeAndTheRestWorks) {
  store->call(Op::mset, "a", "1", "b", "2", "c", "3");
  store->call(Op::rpush, "jobs", "job");
  configure("maxmemory", "1");

  EXPECT_THROW(store->set("new", "v"), LimitExceeded);
  Batch batch;
  batch.add(Op::del, "a");
  batch.add(Op::set, "new", "v");
  EXPECT_THROW(store->run(batch), LimitExceeded);
  EXPECT_EQ(guarded_read("a"), "'1'");

  batch.mark_as_freeing_memory();
  EXPECT_EQ(outcome(*store, batch), "1; +OK");
  batch.clear();
  batch.add(Op::incr, "b");
  batch.mark_as_freeing_memory();
  EXPECT_EQ(outcome(*store, batch), "3");
  batch.clear();
  batch.guard(expect::present(), Op::get, "b");
  batch.add(Op::del, "b");
  EXPECT_EQ(outcome(*store, batch), "1");
  EXPECT_TRUE(store->erase("c"));
  EXPECT_EQ(store->expire_step(100), ExpiryStep{});
  expect_calm_waits(*store);
}

TEST_F(ServerStates, AReplicaReadsAndWaitsAndRefusesWrites) {
  store->set("k", "v");
  store->call(Op::rpush, "jobs", "job");
  const Listener silent_primary;
  server->command({"REPLICAOF", "127.0.0.1", std::to_string(silent_primary.port())});
  EXPECT_EQ(guarded_read("k"), "'v'");
  EXPECT_THROW(store->erase("k"), StorageError);
  EXPECT_THROW(guarded_increment(*store, "count"), StorageError);
  expect_calm_waits(*store);
  server->command({"REPLICAOF", "NO", "ONE"});
  EXPECT_EQ(guarded_increment(*store, "count"), 1);
}

TEST_F(ServerStates, AReadOnlyStoreWaitsWithoutWriting) {
  store->call(Op::rpush, "jobs", "job");
  const std::string changes = server->info("rdb_changes_since_last_save");
  expect_calm_waits(*Store::open(server->url() + "?read_only=true"));
  EXPECT_EQ(server->info("rdb_changes_since_last_save"), changes);
}

TEST_F(ServerStates, AWaitMayOutlastTheTimeoutAndLeavesNobodyBlocked) {
  const auto hasty = once_available([&] { return Store::open(server->url() + "?timeout=1s"); });
  EXPECT_NO_THROW(hasty->wait("empty", 1100ms, {}));
  EXPECT_TRUE(eventually([&] { return server->info("blocked_clients") == "0"; }));
}

TEST_F(ServerStates, AServerThatMayEvictIsNamedWithTheSettingToChange) {
  configure("maxmemory-policy", "volatile-lru");
  EXPECT_NO_THROW(store->require_no_eviction());
  configure("maxmemory", "1gb");
  EXPECT_ERROR(store->require_no_eviction(), InvalidArgument, "maxmemory-policy to noeviction");
  configure("maxmemory-policy", "noeviction");
  EXPECT_NO_THROW(store->require_no_eviction());
}

TEST_F(ServerStates, WhatTheScriptCannotDoExactlyIsRefused) {
  store->set("k", "v");
  store->call(Op::pexpireat, "k", "9007199254740993");
  EXPECT_EQ(outcome(*store, Op::pexpiretime, "k"), "9007199254740993");
  Batch batch;
  batch.add(Op::exists, "k");
  batch.add(Op::pexpiretime, "k");
  EXPECT_MENTIONS(outcome(*store, batch), "1; -ERR a deadline past 2^53");

  batch.clear();
  batch.add(Op::del, "k");
  batch.add(Op::sunion, std::vector<std::string>(7001, "set"));
  EXPECT_THROW(store->run(batch), LimitExceeded);
  EXPECT_TRUE(store->contains("k"));
}

}  // namespace
}  // namespace tenure::test
