// GC and check(), mostly on data that is damaged by hand through the Store.

#include <tenure/store_wrapper.h>

#include "objects.h"
#include "support/process.h"

namespace tenure::test {
namespace {

std::string key(const std::string& rest) { return "tenure:{shop:main}:" + rest; }

class Gc : public ObjectTest {
 protected:
  // "tree" owns `child`, which "alias" and "holder" refer to.
  void build() {
    ns.set("tree", json("[[1, [2]]]"), Policy::ttl(1h));
    const List inner = ns.list("tree").list(0);
    ns.set("alias", inner);
    ns.set("holder", Map{{"it", ref(inner)}});
    child = inner.canonical_name();
    root = store->call(Op::hget, key("obj:" + child), "owner")[0].text();
  }

  void expect_named(std::string_view words, const std::function<void()>& damage) {
    SCOPED_TRACE(words);
    for (const std::string& each : data_keys()) store->call(Op::del, each);
    build();
    ASSERT_TRUE(is_consistent());
    damage();
    const Names before = all_keys();
    EXPECT_MENTIONS(testing::PrintToString(domain.check()), words);
    EXPECT_EQ(all_keys(), before);
  }

  std::string child;
  std::string root;
};
TENURE_ON_EVERY_BACKEND(Gc);

TEST_P(Gc, CheckNamesEachKindOfDamage) {
  const auto remove = [&](const std::string& rest) { store->call(Op::del, key(rest)); };
  const auto set = [&](const std::string& rest, const std::string& field, const char* value) {
    store->call(Op::hset, key(rest), field, value);
  };
  expect_named("not the stored count", [&] { set("ref:" + child, root, "2"); });
  expect_named("does not count this alias", [&] { set("ref:" + child, "alias", "2"); });
  expect_named("does not hold it", [&] { remove("raw:tree"); });
  expect_named("record is missing", [&] { remove("obj:holder"); });
  expect_named("is missing", [&] { remove("obj:" + child); });
  expect_named("does not list it", [&] { remove("tree:" + root); });
  expect_named("would take", [&] { remove("shared:" + root); });
  expect_named("never be reclaimed", [&] { remove("links:" + root); });
  expect_named("due index", [&] { remove("due"); });
  expect_named("found by its id", [&] { remove("obj:" + root); });
  expect_named("not tracked", [&] { store->call(Op::hdel, key("obj:tree"), "tracked"); });
  expect_named("marked as flat", [&] { store->call(Op::hdel, key("obj:tree"), "nests"); });
  expect_named("has no deadline", [&] { store->call(Op::persist, key("obj:tree")); });
  expect_named("different deadlines", [&] { store->call(Op::persist, key("raw:tree")); });
  expect_named("alias has a deadline", [&] { store->call(Op::expire, key("obj:alias"), 900); });
  expect_named("object has a deadline", [&] { store->call(Op::expire, key("obj:" + child), 900); });
  expect_named("holder", [&] { set("obj:holder", "head", "nonsense"); });
  expect_named("cycle", [&] {
    store->call(Op::rpush, key("raw:" + child), "ref:" + root);
    set("ref:tree", child, "1");
  });
}

TEST_P(Gc, DoesAllThatIsDueInTheNamespaceGiven) {
  build();
  EXPECT_EQ(domain.run_gc(), 0U);
  ns.erase("holder");
  advance(1h);
  domain.ensure_namespace("other");
  const Names waiting = data_keys();
  domain.run_gc("other");
  EXPECT_EQ(data_keys(), waiting);
  EXPECT_GT(domain.run_gc("main"), 0U);
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Gc, ClearsTheRestAfterARecordIsDeletedByHand) {
  ns.set("tree", rows(3));
  store->call(Op::del, key("obj:" + ns.list("tree").dict(0).canonical_name()));
  EXPECT_GT(domain.run_gc(), 0U);
  EXPECT_TRUE(is_consistent());
  EXPECT_EQ(ns.list("tree").dict(1).get("id"), 1);
  store->call(Op::del, key("obj:tree"));
  EXPECT_GT(domain.run_gc(), 0U);
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Gc, RunsInTheBackgroundAtItsInterval) {
  const Domain collecting = Domain::open(store, "shop", {.gc_interval = 10ms});
  store->call(Op::rpush, key("raw:orphan"), "1");
  EXPECT_TRUE(eventually([&] { return data_keys().empty(); }));
}

TEST_P(Gc, SparesContainersThatAreBeingCreated) {
  for (const Array& value : {rows(3), rows(1500)}) {
    interrupt_each_call([&] { ns.erase("new"); },
                        [&](const Domain& other) { other.get_namespace("main").set("new", value); },
                        [&] { domain.run_gc(); },
                        [&] { EXPECT_TRUE(ns.list("new").snapshot() == value); });
  }
}

TEST_P(Gc, ADamagedRecordBlocksNeitherReclaimingNorClearingNorDeletion) {
  const auto damage = [&] {
    ns.set("bad", rows(2), Policy::ttl(1h));
    store->call(Op::hset, key("obj:bad"), "head", "nonsense");
    store->call(Op::persist, key("obj:bad"));
    ns.set("text", rows(2), Policy::ttl(1h));
    store->set(key("obj:text"), "not a record");
    ns.set("shared", rows(2), Policy::ttl(1h));
    const Dict row = ns.list("shared").dict(0);
    ns.set("alias", row);
    store->set(key("obj:" + row.canonical_name()), "not a record");
  };
  damage();
  ns.set("good", rows(2), Policy::ttl(2h));
  const std::string member = key("obj:" + ns.list("good").dict(0).canonical_name());
  advance(2h);
  reclaim();
  EXPECT_EQ(store->call(Op::exists, member)[0].integer(), 0);
  ns.clear();
  EXPECT_FALSE(ns.contains("bad"));
  damage();
  EXPECT_TRUE(domain.delete_namespace("main"));
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Gc, GoesOnPastKeysOfTheWrongType) {
  ns.set("doc", rows(2));
  const std::string row = ns.list("doc").dict(0).canonical_name();
  for (const std::string& members : keys_of(*store, "*}:tree:*")) store->set(members, "not a set");
  store->set(key("ref:" + row), "not a hash");
  store->set(key("obj:text"), "not a record");
  store->call(Op::rpush, key("raw:orphan"), "1");
  EXPECT_EQ(domain.run_gc(), 1U);
  EXPECT_FALSE(store->contains(key("raw:orphan")));
  EXPECT_EQ(Value(ns.list("doc").dict(0).snapshot()), rows(2).at(0));
}

TEST_P(Gc, ATreeThatExpiresDuringTheScanGoesWhole) {
  // Gives one key in a page, last to first, and lets an hour pass before one of them.
  struct SlowScan final : StoreWrapper {
    using StoreWrapper::StoreWrapper;
    ScanPage scan(std::string_view /*cursor*/, std::string_view /*pattern*/,
                  size_t /*count*/) override {
      if (keys.size() == left_at_expiry) expire();
      ScanPage page{{keys.back()}, keys.size() > 1 ? "more" : ""};
      keys.pop_back();
      return page;
    }
    Names keys;
    size_t left_at_expiry = 0;
    std::function<void()> expire;
  };
  const auto slow = std::make_shared<SlowScan>(store);
  slow->expire = [&] { advance(1h); };
  for (slow->left_at_expiry = 1;; ++slow->left_at_expiry) {
    SCOPED_TRACE(slow->left_at_expiry);
    ns.set("tree", json("[[1, [2]]]"), Policy::ttl(1h));
    slow->keys = data_keys();
    if (slow->keys.size() < slow->left_at_expiry) break;
    Domain::open(slow, "shop").run_gc("main");
    EXPECT_TRUE(is_consistent());
    domain.expire_step(1000);
    ASSERT_EQ(data_keys(), Names{});
  }
}

TEST_P(Gc, AMisspeltStoredDefaultIsCorruption) {
  store->call(Op::hset, key("namespace"), "policy", "ttl:060000");
  EXPECT_ERROR(ns.set("count", 1), Corruption);
  EXPECT_ERROR(through(store).set("list", rows(1)), Corruption);
}

}  // namespace
}  // namespace tenure::test
