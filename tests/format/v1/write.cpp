// Wrote the files beside it, as `write_format_v1 DIRECTORY REDIS_URL`, on an empty Redis 7.0 that
// was then told to SAVE. It is kept to show how they were made, and as a start for the next
// format's. The files themselves are never made again.

#include <tenure/json_lines.h>
#include <tenure/table.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>
#include <thread>

#include "own_types.h"

namespace tenure::test::v1 {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using std::chrono::sys_days;

// Redis has only the real clock, so what is to stay has to outlast every run of the test.
constexpr std::chrono::years long_life{90};

void write_values(const Namespace& ns) {
  using Real = std::numeric_limits<double>;
  using Integer = std::numeric_limits<int64_t>;
  const Date day(2027, 1, 2);
  // clang-format off
  ns.set("scalars", Array{
      nullptr, true, false, -42, Integer::min(), Integer::max(),
      1.5, 2.0, -0.0, 1e300, Real::infinity(), -Real::infinity(), Real::quiet_NaN(),
      "", "thé\n", "a\0b"s, "ref:x", "\xff", Bytes{"\0\xff"s}, Decimal("19.90"), Decimal("1.5e30"),
      DateTime(day, Time(9, 30), 60min), DateTime(day, Time(9, 30), 0min), DateTime(day, Time(9, 30)),
      day, Time(9, 30, 0, 250'000), Tuple{"a", 7, Tuple{2.0, nullptr}}, Custom("colour", "\0\x80\x80"s)});
  // clang-format on
  ns.set("keys", Map{{1, "integer"}, {1.0, "real"}, {true, "boolean"}, {Tuple{1, "a"}, "tuple"}});
  ns.set("members", ValueSet{1, "1", day});
  ns.set("empty", Array{Array{}, Map{}, ValueSet{}});
  ns.set("{odd} *name/é", std::string(3000, 'x'));
  ns.set("long", Array{std::string(33'000, 'a'), "b"});  // Two lines of an export.
  ns.set("duration", 1500ms);
  ns.set("whole", Person{"Bob", 41, {"new"}});
  ns.set("live", live(Person{"Ada", 36, {"vip"}}));
  ns.set("route", Route{{3, 5}});
}

void write_tables(const Namespace& ns) {
  const DateTime opening(Date(2027, 1, 2), Time(9, 30), 0min);
  ns.set("prices", Frame{.columns = {Column("close", ColumnType::real, {9.5, nullptr}),
                                     Column("open", ColumnType::boolean, {true, false}),
                                     Column("note", ColumnType::string, {"new", ""}),
                                     Column("at", ColumnType::datetime, {opening, nullptr})},
                         .index = {Column("symbol", ColumnType::category, {"TEA", "OAT"}),
                                   Column("day", ColumnType::integer, {1, -1})}});
  // Two chunks, and an index of two levels.
  Column flags("flag", ColumnType::boolean);
  for (int row = 0; row < 1001; ++row) flags.push_back(row % 1000 == 0);
  ns.set("flags", SeriesData{flags});
  std::vector<int64_t> rows;
  std::vector<double> halves;
  for (int row = 0; row < 70; ++row) {
    rows.push_back(row);
    halves.push_back(-row / 2.0);
  }
  ns.set("indexed", SeriesData{Column("row", rows), {Column("half", halves)}});
}

void write_objects(const Namespace& ns) {
  ns.set("visits", 41);
  ns.set("code", "493021", Policy::ttl(long_life));
  ns.set("sale", Array{1}, Policy::until(sys_days(2120y / 1 / 1)));
  ns.set("ada", Map{{"cart", Array{"tea", Map{{"n", 2}}}}}, Policy::sliding(long_life));
  ns.set("current", ns.dict("ada"));
  ns.set("cart", ns.dict("ada").list("cart"));
  ns.set("stock", Map{{"tea", Array{1, 2}}});
  const List tea = ns.dict("stock").list("tea");
  ns.set("order", Array{tea, tea, ref(ns.dict("ada").list("cart")), ns.list("sale")});
  ns.set("parent", Array{Map{{"n", Array{1}}}}, Policy::ttl(long_life));
  ns.set("orphan", ns.list("parent").dict(0));
  ns.erase("parent");
}

// Small and large values of each of the store's types, and deadlines.
void write_keys(Store& store, const std::string& prefix) {
  store.set(prefix + "string", "tea");
  store.set(prefix + "large string", std::string(3000, 'a'));
  store.set(prefix + "chunks", std::string(3000, 'a'));
  store.call(Op::append, prefix + "chunks", std::string(3000, 'b'));
  store.call(Op::hset, prefix + "hash", "a", "1", "long", std::string(200, 'c'));
  store.call(Op::rpush, prefix + "list", "b", "a", "");
  store.call(Op::sadd, prefix + "set", "a", "b");
  store.call(Op::zadd, prefix + "sorted", "1.5", "a", "-inf", "b");
  for (int i = 0; i < 12; ++i) {
    const std::string text = std::string(100, 'x') + char('a' + i);
    store.call(Op::hset, prefix + "large hash", text, i);
    store.call(Op::rpush, prefix + "large list", text);
    store.call(Op::sadd, prefix + "large set", text);
    store.call(Op::zadd, prefix + "large sorted", -i, text);
  }
  store.call(Op::lpush, prefix + "large list", "first");
  store.call(Op::linsert, prefix + "large list", "AFTER", "first", "second");
  store.expire_at(prefix + "string", sys_days(2120y / 1 / 1));
  store.expire_at(prefix + "large set", sys_days(2120y / 1 / 1));
  // For change_keys. The list's rows are erased as one range.
  store.set(prefix + "erased", "1");
  store.call(Op::rpush, prefix + "erased list", std::vector<std::string>(260, "e"));
  store.call(Op::hset, prefix + "large hash", "erased", "1");
}

void change_keys(Store& store, const std::string& prefix) {
  store.call(Op::del, prefix + "erased", prefix + "erased list");
  store.call(Op::hdel, prefix + "large hash", "erased");
  store.call(Op::setrange, prefix + "chunks", 2999, "XY");
}

void write_first(const std::shared_ptr<Store>& store) {
  const Domain shop = Domain::open(store, "shop");
  write_values(shop.ensure_namespace("values"));
  write_tables(shop.ensure_namespace("tables"));
  write_objects(shop.ensure_namespace("objects"));
  shop.ensure_namespace("empty", Policy::sliding(1min));
  for (int i = 0; i < 3; ++i) shop.ensure_namespace("deleted").lock("a").unlock();
  shop.delete_namespace("deleted");
  shop.set_default_policy(Policy::ttl(1h));
  write_keys(*store, "first:");
  write_keys(*store, "second:");
}

// What lasts only while a call runs, as a process that dies then leaves it.
void write_interrupted_work(const Domain& shop) {
  Store& store = *shop.store();
  const std::string prefix = "tenure:{shop:objects}:";
  const std::string draft = "~l" + std::string(22, 'A');
  store.call(Op::hset, prefix + "obj:" + draft, "head", "draft");
  store.call(Op::rpush, prefix + "raw:" + draft, "1");
  store.call(Op::zadd, prefix + "due", NowPlus{}, draft);
  store.call(Op::hset, prefix + "obj:stock", "hold", "AAAAAAAAAAA 10");
  store.call(Op::hset, prefix + "lock:ada", "waiters", 1);
  store.call(Op::rpush, prefix + "wake:" + std::string(22, 'B'), "1");
  store.expire(prefix + "wake:" + std::string(22, 'B'), long_life);
  shop.ensure_namespace("deleting", Policy::permanent()).set("a", 1);
  store.call(Op::hset, "tenure:{shop:deleting}:namespace", "policy", "deleting AAAAAAAAAAA");

  const Domain other = Domain::open("memory:", "unfinished");
  other.ensure_namespace("main").set("a", 1);
  const auto stop = [](const CopyProgress& progress) {
    if (progress.stage == CopyProgress::Stage::verifying) throw Error("stopped");
  };
  try {
    copy_domain(other.store(), shop.store(), "unfinished", {stop});
  } catch (const Error&) {
    return;
  }
}

// The lock and the lease are never given back.
struct Held {
  Lock lock;
  Lease lease;
};

Held write_last(const Domain& shop, const std::function<void()>& let_a_second_pass) {
  const Namespace ns = shop.get_namespace("objects");
  Held held{ns.lock("ada", {.ttl = long_life}), ns.grant_lease(long_life)};
  ns.set("leader", Map{{"peers", Array{1}}}, held.lease);
  ns.set("expired", Map{{"a", Array{1}}}, Policy::ttl(1s));
  ns.set("stale", ns.dict("expired"));
  ns.set("lost", Array{ns.dict("expired"), Value::gone()});
  let_a_second_pass();
  ns.increment("visits");
  change_keys(*shop.store(), "second:");
  write_keys(*shop.store(), "last:");
  change_keys(*shop.store(), "last:");
  write_interrupted_work(shop);
  return held;
}

[[noreturn]] void write_all(const std::filesystem::path& directory, const std::string& redis_url) {
  const auto clock = std::make_shared<ManualClock>(sys_days(2024y / 1 / 1));
  const auto open = [&] {
    return Store::open("rocksdb:" + (directory / "rocksdb").string() + "?sync=always",
                       {.clock = clock});
  };
  // Closing folds the journal: first into rows, then into erasures of some of them.
  write_first(open());
  change_keys(*open(), "first:");
  const Domain embedded = Domain::open(open(), "shop");
  const Held held = write_last(embedded, [&] { clock->advance(1s); });
  std::ofstream lines(directory / "export.jsonl");
  export_domain(embedded.store(), "shop", lines);

  const auto redis = Store::open(redis_url + "?active_expiry=off");
  write_first(redis);
  change_keys(*redis, "first:");
  const Domain served = Domain::open(redis, "shop");
  const Held held_on_redis = write_last(served, [] { std::this_thread::sleep_for(1010ms); });
  // Redis would save what has expired, and an earlier clock would bring it back.
  for (ScanPage page = redis->scan("", "*", 1000); !page.cursor.empty();) {
    page = redis->scan(page.cursor, "*", 1000);
  }
  // This does not fit in the journal's segment, which is sealed. As a crash does, the exit leaves
  // the journal unfolded, provided that it overtakes the fold: both segments must be left.
  for (Store* store : {redis.get(), embedded.store().get()}) {
    store->set("past a seal", std::string(size_t{256} << 10, 's'));
  }
  std::_Exit(0);
}

}  // namespace
}  // namespace tenure::test::v1

int main(int argc, char** argv) {
  try {
    if (argc == 3) tenure::test::v1::write_all(argv[1], argv[2]);
    std::cerr << "usage: write_format_v1 DIRECTORY REDIS_URL\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  return 1;
}
