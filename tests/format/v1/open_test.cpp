// The files that format 1 wrote open whole. Neither they nor what is expected of them may change.

#include <gtest/gtest.h>
#include <tenure/json_lines.h>
#include <tenure/table.h>

#include <fstream>

#include "own_types.h"
#include "support/backend.h"
#include "support/redis_server.h"
#include "support/temp_dir.h"

namespace tenure::test::v1 {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Texts = std::vector<std::string>;
using std::chrono::sys_days;

constexpr std::chrono::years long_life{90};
constexpr TimePoint far_deadline = sys_days(2120y / 1 / 1);

fs::path fixture(const char* name) { return fs::path(TENURE_FORMAT_FILES) / "v1" / name; }

// The parameter is the file that a copy of is opened.
class Format1 : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    url = "rocksdb:" + (directory / "data").string();
    if (GetParam() == "redis") {
      TENURE_REQUIRE_REDIS();
      fs::copy(fixture("redis.rdb"), directory / "dump.rdb");
      redis.emplace(RedisServerOptions{.config = {"dir \"" + directory.path().string() + '"'}});
      url = redis->url();
    } else if (GetParam() == "rocksdb") {
      copy_directory();
    }
    open();
    if (GetParam() != "export") return;
    std::ifstream lines(fixture("export.jsonl"));
    import_domain(store, lines);
  }

  // The source tree may be read-only.
  void copy_directory() const {
    fs::create_directories(directory / "data/rows");
    for (const auto& file : fs::recursive_directory_iterator(fixture("rocksdb"))) {
      if (file.is_directory()) continue;
      const fs::path copy = directory / "data" / file.path().lexically_relative(fixture("rocksdb"));
      fs::copy(file, copy);
      fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
    }
  }

  void open(const std::string& options = "active_expiry=off") {
    store = nullptr;
    store = Store::open(url + "?" + options);
  }

  Domain shop() const { return Domain::open(store, "shop", {.create = false}); }

  std::string json(const char* space, const char* name) const {
    return to_json(shop().get_namespace(space).object(name).snapshot());
  }

  template <class... Args>
  Texts texts(Op op, const Args&... args) const {
    const Replies replies = store->call(op, args...);
    Texts all;
    for (const Reply& item : replies[0].items()) all.emplace_back(item.text());
    return all;
  }

  void expect_values() const {
    EXPECT_EQ(json("values", "scalars"),
              R"([null,true,false,-42,-9223372036854775808,9223372036854775807,)"
              R"(1.5,2.0,-0.0,1e+300,{"$float":"inf"},{"$float":"-inf"},{"$float":"nan"},)"
              R"("","thé\n","a\u0000b","ref:x",{"$string":"/w=="},{"$bytes":"AP8="},)"
              R"({"$decimal":"19.90"},{"$decimal":"1.5e+30"},)"
              R"({"$datetime":"2027-01-02T09:30:00+01:00"},{"$datetime":"2027-01-02T09:30:00Z"},)"
              R"({"$datetime":"2027-01-02T09:30:00"},{"$date":"2027-01-02"},)"
              R"({"$time":"09:30:00.250000"},{"$tuple":["a",7,{"$tuple":[2.0,null]}]},)"
              R"({"$custom":["colour","AICA"]}])");
    EXPECT_EQ(
        json("values", "keys"),
        R"({"$dict":[[true,"boolean"],[1,"integer"],[1.0,"real"],[{"$tuple":[1,"a"]},"tuple"]]})");
    EXPECT_EQ(json("values", "members"), R"({"$set":[1,"1",{"$date":"2027-01-02"}]})");
    EXPECT_EQ(json("values", "empty"), R"([[],{},{"$set":[]}])");
    const Namespace ns = shop().get_namespace("values");
    EXPECT_EQ(ns.size(), 10U);
    EXPECT_EQ(ns.list("long").snapshot(), (Array{std::string(33'000, 'a'), "b"}));
    EXPECT_EQ(ns.dict("keys").get(Tuple{1, "a"}), "tuple");
    EXPECT_EQ(ns.get("{odd} *name/é"), std::string(3000, 'x'));
    EXPECT_EQ(ns.get("duration").as<Millis>(), 1500ms);
    EXPECT_EQ(ns.get("whole").as<Person>(), (Person{"Bob", 41, {"new"}}));
    EXPECT_EQ(ns.get("live").as<Person>(), (Person{"Ada", 36, {"vip"}}));
    EXPECT_EQ(ns.get("route").as<Route>(), (Route{{3, 5}}));
  }

  void expect_tables() const {
    const Namespace ns = shop().get_namespace("tables");
    const auto prices = ns.get("prices").as<Table>();
    const DateTime opening = DateTime::parse("2027-01-02T09:30:00Z");
    EXPECT_EQ(prices.read(),
              (Frame{.columns = {Column("close", ColumnType::real, {9.5, nullptr}),
                                 Column("open", ColumnType::boolean, {true, false}),
                                 Column("note", ColumnType::string, {"new", ""}),
                                 Column("at", ColumnType::datetime, {opening, nullptr})},
                     .index = {Column("symbol", ColumnType::category, {"TEA", "OAT"}),
                               Column("day", ColumnType::integer, {1, -1})}}));
    EXPECT_EQ(prices.find(Tuple{"OAT", -1}).column("open").values(), Array{false});
    const auto flags = ns.get("flags").as<Series>();
    EXPECT_EQ(flags.size(), 1001U);
    EXPECT_EQ(flags.read({.first = 999}).values.values(), (Array{false, true}));
    const auto indexed = ns.get("indexed").as<Series>();
    EXPECT_EQ(indexed.find(-0.5).values.values(), Array{1});
    EXPECT_EQ(indexed.find(-34.5).values.values(), Array{69});
  }

  void expect_objects() const {
    const Namespace ns = shop().get_namespace("objects");
    EXPECT_EQ(ns.names(), (Texts{"ada", "cart", "code", "current", "leader", "lost", "order",
                                 "orphan", "sale", "stock", "visits"}));
    EXPECT_EQ(json("objects", "visits"), "42");
    EXPECT_EQ(json("objects", "code"), R"("493021")");
    EXPECT_EQ(json("objects", "current"), R"({"cart":["tea",{"n":2}]})");
    EXPECT_EQ(json("objects", "order"), R"([[1,2],[1,2],["tea",{"n":2}],[1]])");
    EXPECT_EQ(json("objects", "orphan"), R"({"n":[1]})");
    EXPECT_EQ(json("objects", "leader"), R"({"peers":[1]})");
    EXPECT_EQ(json("objects", "lost"), R"([{"$gone":true},{"$gone":true}])");
    EXPECT_EQ(ns.object("current").canonical_name(), "ada");
    EXPECT_EQ(ns.object("cart").owner(), ns.object("ada"));
    EXPECT_EQ(ns.object("cart").referrers(), (Texts{"ada", "cart", "order"}));
    EXPECT_EQ(ns.list("order").list(1).owner(), ns.object("stock"));
    EXPECT_EQ(ns.object("orphan").owner(), std::nullopt);
  }

  // Redis wrote by the real clock, and the others by one that stood still.
  void expect_lifetimes() const {
    const Domain domain = shop();
    EXPECT_EQ(domain.namespaces(), (Texts{"empty", "objects", "tables", "values"}));
    EXPECT_EQ(domain.default_policy(), Policy::ttl(1h));
    EXPECT_EQ(domain.get_namespace("empty").default_policy(), Policy::sliding(1min));
    const Namespace ns = domain.get_namespace("objects");
    EXPECT_EQ(ns.object("stock").policy(), Policy::permanent());
    EXPECT_EQ(ns.object("code").policy(), Policy::ttl(long_life));
    EXPECT_EQ(ns.object("orphan").policy(), Policy::ttl(long_life));
    EXPECT_EQ(ns.object("cart").policy(), Policy::sliding(long_life));
    EXPECT_EQ(ns.object("sale").policy(), Policy::until(far_deadline));
    EXPECT_EQ(ns.object("leader").policy().kind(), Policy::Kind::leased);

    const TimePoint written = ns.object("visits").created_at();
    EXPECT_EQ(floor<std::chrono::days>(written),
              redis ? sys_days(2027y / 1 / 2) : sys_days(2024y / 1 / 1));
    EXPECT_EQ(floor<std::chrono::seconds>(ns.object("visits").updated_at() - written), 1s);
    for (const char* name : {"code", "orphan", "cart", "leader"}) {
      const TimePoint deadline = store->now() + ns.object(name).remaining_ttl().value_or(0s);
      EXPECT_LT(abs(deadline - (written + long_life)), 1min) << name;
    }
  }

  void expect_keys(const std::string& prefix) const {
    SCOPED_TRACE(prefix);
    EXPECT_EQ(keys_of(*store, prefix + "*").size(), 11U);
    EXPECT_EQ(store->get(prefix + "string"), "tea");
    EXPECT_EQ(store->get(prefix + "large string"), std::string(3000, 'a'));
    EXPECT_EQ(store->get(prefix + "chunks"),
              std::string(2999, 'a') + "XY" + std::string(2999, 'b'));
    EXPECT_EQ(texts(Op::hmget, prefix + "hash", "a", "long"), (Texts{"1", std::string(200, 'c')}));
    EXPECT_EQ(texts(Op::lrange, prefix + "list", 0, -1), (Texts{"b", "a", ""}));
    EXPECT_EQ(texts(Op::sort_ro, prefix + "set", "ALPHA"), (Texts{"a", "b"}));
    EXPECT_EQ(texts(Op::zrange, prefix + "sorted", 0, -1, "WITHSCORES"),
              (Texts{"b", "-inf", "a", "1.5"}));
    for (const char* timed : {"string", "large set"}) {
      EXPECT_EQ(store->call(Op::pexpiretime, prefix + timed)[0].integer(), 4'733'510'400'000);
    }

    Texts members;
    for (char last = 'a'; last <= 'l'; ++last) members.push_back(std::string(100, 'x') + last);
    EXPECT_EQ(texts(Op::hkeys, prefix + "large hash").size(), 12U);
    EXPECT_EQ(texts(Op::hmget, prefix + "large hash", members),
              (Texts{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11"}));
    EXPECT_EQ(texts(Op::sort_ro, prefix + "large set", "ALPHA"), members);
    EXPECT_EQ(texts(Op::zrevrange, prefix + "large sorted", 0, -1), members);
    EXPECT_EQ(store->call(Op::zscore, prefix + "large sorted", members.back())[0].text(), "-11");
    members.insert(members.begin(), {"first", "second"});
    EXPECT_EQ(texts(Op::lrange, prefix + "large list", 0, -1), members);
  }

  void expect_everything() const {
    EXPECT_EQ(Domain::list(*store), Texts{"shop"});
    expect_values();
    expect_tables();
    expect_objects();
    expect_lifetimes();
    EXPECT_EQ(shop().check(), std::vector<Problem>{});
    if (GetParam() == "export") return;
    for (const char* prefix : {"first:", "second:", "last:"}) expect_keys(prefix);
    EXPECT_TRUE(store->get("past a seal") == std::string(size_t{256} << 10, 's'));
  }

  void reopen() {
    store = nullptr;
    if (redis) redis->restart();
    open();
  }

  TempDir directory;
  std::optional<RedisServer> redis;
  std::string url;
  std::shared_ptr<Store> store;
};

TEST_P(Format1, OpensWholeAndStaysSoAfterCollectingAndReopening) {
  expect_everything();
  shop().run_gc();
  reopen();
  expect_everything();
}

TEST_P(Format1, CanBeWrittenToAndReopened) {
  {
    const Domain domain = shop();
    const Namespace ns = domain.get_namespace("objects");
    ns.list("cart").push_back("milk");
    ns.set("copy", ns.list("order").shallow_copy());  // Only a loose slot can be copied.
    ns.erase("stock");
    ns.set("stale", 1);
    EXPECT_THROW(ns.erase("sale"), ObjectReferenced);
    EXPECT_EQ(ns.lock("visits").token(), 2U);
    EXPECT_EQ(domain.ensure_namespace("deleted").lock("a").token(), 4U);
    EXPECT_EQ(domain.ensure_namespace("deleting").size(), 0U);
    const auto prices = domain.get_namespace("tables").get("prices").as<Table>();
    prices.append(prices.read({.count = 1}));
  }
  reopen();
  EXPECT_EQ(json("objects", "copy"), R"([[1,2],[1,2],["tea",{"n":2},"milk"],[1]])");
  EXPECT_EQ(shop().get_namespace("tables").get("prices").as<Table>().find("TEA").size(), 2U);
  EXPECT_EQ(shop().check(), std::vector<Problem>{});
}

TEST_P(Format1, ANewerFormatOfTheDomainIsRefused) {
  store->call(Op::hset, "tenure:{shop}:domain", "format", 1'000'000);
  EXPECT_THROW(shop(), InvalidArgument);
}

INSTANTIATE_TEST_SUITE_P(Files, Format1, testing::Values("rocksdb", "redis", "export"),
                         [](const auto& file) { return file.param; });

// An export holds neither locks, nor unfinished work, nor keys outside its domain.
using Format1Store = Format1;

TEST_P(Format1Store, KeepsALockAnUnfinishedCopyAndKeysThatCanGrow) {
  EXPECT_FALSE(shop().get_namespace("objects").object("current").try_lock());
  EXPECT_THROW(Domain::open(store, "unfinished"), Unavailable);
  EXPECT_TRUE(discard_copy(store, "unfinished"));
  EXPECT_EQ(keys_of(*store, "*unfinished*"), Texts{});
  store->call(Op::lpush, "first:large list", "new");
  store->call(Op::append, "last:chunks", "!");
  reopen();
  EXPECT_EQ(texts(Op::lrange, "first:large list", 0, 1), (Texts{"new", "first"}));
  EXPECT_EQ(store->call(Op::getrange, "last:chunks", 5999, -1)[0].text(), "b!");
}

TEST_P(Format1Store, TellsHowLongAnErasedTreeHasWaited) {
  const std::string due = "tenure:{shop:objects}:due";
  // That leaves the erased tree alone in the backlog, whatever the date is.
  store->call(Op::zremrangebyscore, due, 1, "+inf");
  const TimePoint written = shop().get_namespace("objects").object("visits").created_at();
  const DomainStats stats = shop().stats();
  EXPECT_EQ(stats.backlog, 1U);
  EXPECT_LT(abs(stats.lag - std::max(store->now() - written, Millis(0))), 1min);
}

INSTANTIATE_TEST_SUITE_P(Files, Format1Store, testing::Values("rocksdb", "redis"),
                         [](const auto& file) { return file.param; });

class Format1Directory : public Format1 {
 protected:
  void SetUp() override {
    url = "rocksdb:" + (directory / "data").string();
    copy_directory();
  }
};

TEST_P(Format1Directory, OpensWholeWithoutBeingRecovered) {
  open("read_only=true");
  expect_everything();
}

TEST_P(Format1Directory, IsWrittenInAFileFormatThatEverySupportedRocksDbReads) {
  open();
  store = nullptr;
  int files = 0;
  for (const auto& file : fs::directory_iterator(directory / "data/rows")) {
    if (file.path().extension() != ".sst") continue;
    // A file ends with its format's number (4 bytes, little-endian) and a magic number (8).
    std::ifstream bytes(file.path(), std::ios::binary);
    EXPECT_EQ(bytes.seekg(-12, std::ios::end).get(), 5) << file;
    ++files;
  }
  EXPECT_GT(files, 0);
}

TEST_P(Format1Directory, ANewerFormatIsRefused) {
  std::ofstream(directory / "data/tenure.format") << "Tenure store, format 1000000\n";
  EXPECT_THROW(open(), InvalidArgument);
}

INSTANTIATE_TEST_SUITE_P(Files, Format1Directory, testing::Values("rocksdb"),
                         [](const auto& file) { return file.param; });

}  // namespace
}  // namespace tenure::test::v1
