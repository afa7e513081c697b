#include <tenure/tenure.h>

#include <future>
#include <set>

#include "support/backend.h"
#include "support/errors.h"
#include "support/interrupted_scan.h"
#include "support/loopback.h"
#include "support/once_available.h"
#include "support/redis_cluster.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;
using Names = std::vector<std::string>;

// The steps by which an operator moves a slot to the next node.
class Migration {
 public:
  Migration(RedisCluster& cluster, const std::string& key)
      : cluster_(cluster),
        slot_(cluster.slot_of(key)),
        source_(cluster.owner_of(key)),
        target_(cluster.nodes()[&source_ == &cluster.nodes().front() ? 1 : 0]) {
    target_.command({"CLUSTER", "SETSLOT", slot_, "IMPORTING", RedisCluster::id_of(source_)});
    source_.command({"CLUSTER", "SETSLOT", slot_, "MIGRATING", RedisCluster::id_of(target_)});
  }

  Names keys_left() const { return source_.command({"CLUSTER", "GETKEYSINSLOT", slot_, "10000"}); }

  void move(const std::string& key) const {
    source_.command({"MIGRATE", "127.0.0.1", std::to_string(target_.port()), key, "0", "30000"});
  }

  void move_half() const {
    const Names keys = keys_left();
    for (size_t i = 0; i < keys.size(); i += 2) move(keys[i]);
  }

  void finish() const {
    for (const std::string& key : keys_left()) move(key);
    const Names assign{"CLUSTER", "SETSLOT", slot_, "NODE", RedisCluster::id_of(target_)};
    target_.command(assign);
    source_.command(assign);
    for (const RedisServer& node : cluster_.nodes()) {
      if (node.info("role") == "master") node.command(assign);
    }
  }

 private:
  RedisCluster& cluster_;
  std::string slot_;
  RedisServer& source_;
  RedisServer& target_;
};

std::shared_ptr<Store> open_store(const std::string& url, const std::string& options) {
  return once_available([&] { return Store::open(url + "?active_expiry=off&" + options); });
}

Value cart() { return Map{{"items", Array{Map{{"id", 1}}, Map{{"id", 2}}}}, {"owner", "ada"}}; }

// Each test moves a slot of its own, so none depends on how fast the news of another's move
// spreads.
class Cluster : public testing::Test {
 protected:
  void SetUp() override {
    TENURE_REQUIRE_REDIS();
    cluster().clear();
    store = open_store(cluster().url(), "timeout=30s");
  }

  static RedisCluster& cluster() { return RedisCluster::shared(); }

  Names write_keys(const std::string& prefix, int count) const {
    std::set<std::string> keys;
    for (int i = 0; i < count; ++i) store->set(*keys.insert(prefix + std::to_string(i)).first, "x");
    return {keys.begin(), keys.end()};
  }

  std::shared_ptr<Store> store;
};

TEST_F(Cluster, NamespacesSpreadOverTheNodes) {
  const Domain domain = Domain::open(store, "shop");
  for (int i = 0; i < 20; ++i) domain.ensure_namespace("n" + std::to_string(i)).set("cart", cart());
  uint64_t keys = 0;
  for (const RedisServer& node : cluster().nodes()) {
    EXPECT_FALSE(node.command({"KEYS", "*:obj:cart"}).empty());
    keys += std::stoull(node.command({"DBSIZE"})[0]);
  }
  EXPECT_EQ(store->stats().keys, keys);
  EXPECT_EQ(keys_of(*store).size(), keys);
  EXPECT_TRUE(domain.check().empty());
  domain.destroy();
  EXPECT_EQ(store->stats().keys, 0U);
}

TEST_F(Cluster, ASeedThatIsDownIsPassedOver) {
  store->set("key", "value");
  const std::string dead = "127.0.0.1:" + std::to_string(Listener().port());
  const std::string live = "127.0.0.1:" + std::to_string(cluster().nodes()[1].port());
  EXPECT_EQ(Store::open("redis://" + dead + "," + live)->get("key"), "value");
}

TEST_F(Cluster, AUserLimitedToTenuresKeysCanDoEverything) {
  for (const RedisServer& node : cluster().nodes()) {
    node.command({"ACL", "SETUSER", "app", "on", ">secret", "~tenure:*", "+@read", "+@write",
                  "-@dangerous", "+info", "+time", "+eval", "+evalsha", "+script|load",
                  "+cluster|slots", "+cluster|nodes"});
  }
  const std::string port = std::to_string(cluster().nodes()[0].port());
  const Domain domain = Domain::open("redis://app:secret@127.0.0.1:" + port, "shop");
  const Namespace ns = domain.ensure_namespace("limited");
  ns.set("cart", cart());
  EXPECT_EQ(ns.names(), Names{"cart"});
  EXPECT_EQ(domain.run_gc(), 0U);
  domain.destroy();
  EXPECT_EQ(keys_of(*domain.store()), Names{});
}

TEST_F(Cluster, AWaitEndsWhenTheListHasAnElementOnAnyNode) {
  for (const std::string key : {"{b}list", "{c}list", "{d}list"}) {
    auto waiting = std::async(std::launch::async, [&] { store->wait(key, 1min, {}); });
    store->call(Op::rpush, key, "job");
    EXPECT_EQ(waiting.wait_for(30s), std::future_status::ready);
    EXPECT_EQ(store->call(Op::llen, key)[0].integer(), 1);
  }
}

TEST_F(Cluster, ABatchTakesAnyKeyButOnlyOneSlot) {
  for (const std::string key : {"plain", "", "a{b", "a}b", "{}x", "a{{b}}", "}{tag}"}) {
    Batch batch;
    batch.add(Op::set, key, "1");
    batch.add(Op::incr, key);
    EXPECT_EQ(store->run(batch)[1].integer(), 2) << key;
  }
  EXPECT_ERROR(store->call(Op::mset, "left", "1", "right", "2"), InvalidArgument,
               R"(one slot, and "left" and "right")");
  EXPECT_FALSE(store->contains("left"));
}

TEST_F(Cluster, ExpiryReachesEveryNode) {
  for (const std::string& key : write_keys("brief", 30)) store->expire(key, 200ms);
  ASSERT_TRUE(eventually([&] {
    while (store->expire_step(100).more_due) continue;
    return store->stats().keys == 0;
  }));
}

TEST_F(Cluster, OneNodeThatMayEvictIsEnoughToRefuseADomain) {
  const RedisServer& node = cluster().nodes()[2];
  node.command({"CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru"});
  EXPECT_THROW(Domain::open(store, "shop"), InvalidArgument);
  node.command({"CONFIG", "SET", "maxmemory", "0", "maxmemory-policy", "noeviction"});
}

TEST_F(Cluster, CallsFollowASlotThatHasMoved) {
  const Namespace ns = Domain::open(store, "shop").ensure_namespace("moved");
  ns.set("cart", cart());
  Migration(cluster(), "{shop:moved}").finish();
  EXPECT_EQ(ns.dict("cart").snapshot(), cart());
  ns.dict("cart").list("items").push_back("tea");
  EXPECT_EQ(ns.dict("cart").list("items").size(), 3U);
}

TEST_F(Cluster, LoneCommandsFollowAKeyAheadOfItsSlotAndBatchesWait) {
  store->set("{ask}gone", "1");
  store->set("{ask}here", "1");
  const Migration migration(cluster(), "{ask}");
  migration.move("{ask}gone");
  EXPECT_EQ(store->increment("{ask}gone"), 2);
  EXPECT_EQ(store->increment("{ask}here"), 2);
  EXPECT_EQ(store->get("{ask}absent"), std::nullopt);

  // On the old node this would stop after its first command.
  Batch batch;
  batch.add(Op::del, "{ask}here");
  batch.add(Op::set, "{ask}here", "new");
  const std::shared_ptr<Store> hasty = open_store(cluster().url(), "timeout=300ms");
  EXPECT_THROW(hasty->run(batch), Unavailable);
  EXPECT_EQ(store->get("{ask}here"), "2");

  auto waiting = std::async(std::launch::async, [&] { store->run(batch); });
  EXPECT_EQ(waiting.wait_for(50ms), std::future_status::timeout);
  migration.finish();
  waiting.get();
  EXPECT_EQ(store->get("{ask}here"), "new");
}

TEST_F(Cluster, HalfAMovedTreeFailsEveryCallWhole) {
  const Domain domain = Domain::open(store, "shop");
  const Namespace ns = domain.ensure_namespace("half");
  ns.set("cart", cart());
  ns.set("old", cart(), Policy::ttl(1h));
  cluster().advance(2h);

  const std::shared_ptr<Store> hasty_store = open_store(cluster().url(), "timeout=300ms");
  const Domain hasty =
      once_available([&] { return Domain::open(hasty_store, "shop", {.create = false}); });
  const Namespace seen = once_available([&] { return hasty.get_namespace("half"); });
  const Dict handle = once_available([&] { return seen.dict("cart"); });
  const Names keys = keys_of(*store);
  const Migration migration(cluster(), "{shop:half}");
  migration.move_half();

  EXPECT_THROW(handle.snapshot(), Unavailable);
  EXPECT_THROW(handle.set("owner", Array{"bob"}), Unavailable);
  EXPECT_THROW(seen.set("new", cart()), Unavailable);
  EXPECT_THROW(seen.erase("cart"), Unavailable);
  EXPECT_THROW(seen.names(), Unavailable);
  EXPECT_THROW(keys_of(*hasty_store), Unavailable);
  EXPECT_THROW(hasty.expire_step(1000), Unavailable);
  EXPECT_THROW(hasty.run_gc(), Unavailable);
  EXPECT_THROW(hasty.check(), Unavailable);
  domain.ensure_namespace("elsewhere").set("cart", cart());
  domain.delete_namespace("elsewhere");

  migration.finish();
  EXPECT_EQ(keys_of(*store), keys);
  EXPECT_GT(domain.run_gc(), 0U);
  EXPECT_EQ(ns.names(), Names{"cart"});
  EXPECT_EQ(ns.dict("cart").snapshot(), cart());
  EXPECT_TRUE(domain.check().empty());
}

TEST_F(Cluster, AScanOfOneSlotMissesNothingWhenTheSlotMoves) {
  const Names keys = write_keys("{one}", 200);
  EXPECT_EQ(interrupted_scan(*store, "{one}*", 20, [] { Migration(cluster(), "{one}").finish(); }),
            keys);
}

TEST_F(Cluster, AScanOfEveryNodeMissesNothingWhenASlotMovesBehindIt) {
  ASSERT_NE(&cluster().owner_of("{a}"), &cluster().nodes().front());
  const Names keys = write_keys("{a}", 200);
  EXPECT_EQ(interrupted_scan(*store, "*", 20, [] { Migration(cluster(), "{a}").finish(); }), keys);
}

TEST_F(Cluster, AnUnansweredWriteHasAnUnknownOutcomeThoughTheMapIsRefused) {
  RedisCluster own;
  const RedisServer& owner = own.owner_of("k");
  const std::shared_ptr<Store> hasty = open_store(owner.url(), "timeout=2s");
  for (const RedisServer& node : own.nodes()) {
    node.command({"ACL", "SETUSER", "default", "-cluster|slots"});
  }
  owner.command({"CLIENT", "PAUSE", "60000", "WRITE"});
  EXPECT_THROW(hasty->set("k", "v"), OutcomeUnknown);
}

// One test, since a Cluster with a replica takes seconds to form.
TEST_F(Cluster, AReplicaServesReadsAndThenTakesOver) {
  RedisCluster own;
  RedisServer& primary = own.owner_of("{shop:main}");
  const RedisServer& replica = own.add_replica(primary);
  const std::string moving = "{" + [&] {
    std::string tag = "t";
    while (&own.owner_of(tag) != &primary) tag += 't';
    return tag;
  }() + "}key";
  const std::shared_ptr<Store> writer = open_store(primary.url(), "timeout=30s");
  const Namespace ns = Domain::open(writer, "shop").ensure_namespace("main");
  ns.set("cart", cart());
  writer->set(moving, "value");

  const std::shared_ptr<Store> reader = open_store(own.url(), "read_only=true");
  ASSERT_TRUE(eventually(
      [&] { return reader->get(moving) == "value" && !replica.info("cmdstat_get").empty(); }));
  EXPECT_THROW(reader->set(moving, "other"), StorageError);

  const auto replica_catches_up = [&] {
    const uint64_t sent = std::stoull(primary.info("master_repl_offset"));
    return eventually([&] { return std::stoull(replica.info("master_repl_offset")) >= sent; });
  };
  const Migration migration(own, moving);
  migration.move(moving);
  ASSERT_TRUE(replica_catches_up());
  EXPECT_EQ(reader->get(moving), "value");
  migration.finish();

  ASSERT_TRUE(replica_catches_up());
  const std::shared_ptr<Store> hasty = open_store(primary.url(), "timeout=300ms");
  primary.stop();
  EXPECT_THROW(hasty->get("{shop:main}key"), Unavailable);
  auto waiting =
      std::async(std::launch::async, [&] { ns.dict("cart").list("items").push_back("tea"); });
  replica.command({"CLUSTER", "FAILOVER", "TAKEOVER"});
  waiting.get();
  EXPECT_EQ(ns.dict("cart").list("items").size(), 3U);
}

}  // namespace
}  // namespace tenure::test
