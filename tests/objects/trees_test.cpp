// Handles, paths, and the trees that nested containers form.

#include <algorithm>

#include "objects.h"

namespace tenure::test {
namespace {

class Trees : public ObjectTest {
 protected:
  // A root that has had children has a second record, under its id.
  static constexpr size_t records_of_a_root = 2;
  size_t records() const { return keys_of(*store, "*:obj:*").size(); }
};
TENURE_ON_EVERY_BACKEND(Trees);

TEST_P(Trees, AHandleDescribesItsObject) {
  ns.set("ada", json(R"({"cart": [[]]})"));
  const Dict ada = ns.dict("ada");
  EXPECT_EQ(ada.name(), "ada");
  EXPECT_EQ(ada.canonical_name(), "ada");
  EXPECT_EQ(ada.type(), Type::dict);
  EXPECT_FALSE(ada.is_reference());
  EXPECT_FALSE(ada.owner());
  EXPECT_FALSE(ada.has_referrers());

  const List cart = ada.list("cart");
  EXPECT_TRUE(cart.canonical_name().starts_with('~'));
  EXPECT_TRUE(cart.owner().value() == ada);
  EXPECT_TRUE(cart.list(0).owner().value() == cart);
  EXPECT_EQ(cart.referrers(), Names{"ada"});
  EXPECT_TRUE(cart.has_referrers());
  EXPECT_TRUE(cart == ns["ada"]["cart"].object());
  EXPECT_FALSE(cart == ada);
  EXPECT_EQ(ns.get("ada"), Value(ada));
}

TEST_P(Trees, AnObjectConvertsOnlyToItsOwnType) {
  ns.set_many({{"count", 1}, {"list", Array{}}, {"dict", Map{}}, {"set", ValueSet{}}});
  EXPECT_TRUE(ns.object("list").as_list().empty());
  EXPECT_TRUE(ns.object("dict").as_dict().empty());
  EXPECT_TRUE(ns.object("set").as_set().empty());
  EXPECT_EQ(ns.get("set").as<Object>().type(), Type::set);
  EXPECT_ERROR(ns.object("count").as_list(), TypeError, "count");
  EXPECT_ERROR(ns.object("list").as_dict(), TypeError);
  EXPECT_ERROR(ns.object("dict").as_set(), TypeError);
  EXPECT_ERROR(ns.get("dict").as<List>(), TypeError);
  EXPECT_ERROR(ns.object("list").value(), TypeError);
  EXPECT_ERROR(ns.object("list").set_value(1), TypeError);

  const Object count = ns.object("count");
  count.set_value("two");
  EXPECT_EQ(count.value(), "two");
  EXPECT_EQ(count.type(), Type::string);
  ns.set("copy", count);
  count.set_value(3);
  EXPECT_EQ(ns.get("copy"), "two");
}

TEST_P(Trees, TimestampsFollowTheObjectItself) {
  // Redis's clock cannot be advanced, so this waits for its next millisecond.
  const auto tick = [&] {
    const TimePoint start = store->now();
    while (store->now() == start) advance(1ms);
    return store->now();
  };
  const TimePoint start = store->now();
  ns.set_many({{"count", 1}, {"tree", rows(1)}});
  const Object count = ns.object("count");
  const List tree = ns.list("tree");
  const TimePoint created = count.created_at();
  EXPECT_TRUE(start <= created && created <= store->now());
  EXPECT_EQ(count.updated_at(), created);

  const TimePoint later = tick();
  ns.set("count", 2);
  tree.dict(0).set("k", 1);
  EXPECT_EQ(count.created_at(), created);
  EXPECT_GE(count.updated_at(), later);
  EXPECT_GE(tree.dict(0).updated_at(), later);
  EXPECT_LT(tree.updated_at(), later);
  ns.set("tree", Array{});
  EXPECT_GE(tree.created_at(), later);
}

TEST_P(Trees, AHandleFollowsItsNameButAnElementsHandleDoesNot) {
  ns.set("name", json("[[1]]"));
  const List list = ns.list("name");
  const List child = list.list(0);
  through(store).set("name", json("[[2]]"));
  EXPECT_EQ(list.push_back(3), 2U);
  EXPECT_ERROR(child.size(), ObjectGone);

  ns.set("name", Map{});
  EXPECT_ERROR(list.size(), TypeError, "name");
  EXPECT_ERROR(list.push_back(1), TypeError, "name");
  ns.erase("name");
  EXPECT_FALSE(list.exists());
  EXPECT_ERROR(list.push_back(1), ObjectGone, "name");
  ns.set("name", Array{4});
  EXPECT_EQ(list.snapshot(), json("[4]"));
  EXPECT_FALSE(child.exists());
}

TEST_P(Trees, PathsReadAndChangeOnePlace) {
  ns["ada"] = json(R"({"cart": ["tea"], "stats": {}})");
  EXPECT_EQ(ns["ada"]["cart"].push_back("jam"), 2U);
  EXPECT_EQ(ns["ada"]["cart"].push_front(Map{}), 3U);
  ns["ada"]["cart"][0]["n"].set(1);
  EXPECT_EQ(ns["ada"]["cart"][0]["n"].increment(4), 5);
  ns["ada"]["stats"]["last"] = ns["ada"]["cart"][-1];
  EXPECT_EQ(ns["ada"]["stats"].dict().get("last"), "jam");
  EXPECT_EQ(ns["ada"]["cart"][1].as<std::string>(), "tea");
  EXPECT_EQ(ns["ada"]["cart"].pop_back(), "jam");
  EXPECT_EQ(ns["ada"]["cart"].pop_front(), json(R"({"n": 5})"));
  EXPECT_TRUE(ns["ada"]["cart"][0].erase());
  EXPECT_TRUE(ns["ada"]["stats"].erase());
  EXPECT_EQ(ns["ada"].snapshot(), json(R"({"cart": []})"));
  EXPECT_TRUE(ns["ada"].erase());

  EXPECT_EQ(ns["hits"].increment(2, Policy::ttl(10min)), 2);
  ns["code"].set("1234", Policy::sliding(10min));
  EXPECT_EQ(ns["hits"].object().policy(), Policy::ttl(10min));
  EXPECT_EQ(ns["code"].object().policy(), Policy::sliding(10min));
}

TEST_P(Trees, PathsThatLeadNowhereSaySoAndCreateNothing) {
  const Value ada = json(R"({"cart": ["tea"], "age": 36})");
  ns["ada"] = ada;
  EXPECT_FALSE(ns["ada"]["absent"].exists());
  EXPECT_FALSE(ns["ada"]["cart"][1].find());
  EXPECT_FALSE(ns["ada"]["cart"][1].erase());
  EXPECT_FALSE(ns["ada"]["absent"].erase());
  EXPECT_ERROR(ns["ada"]["absent"].get(), NotFound, "absent");
  EXPECT_ERROR(ns["ada"]["absent"]["k"] = 1, NotFound, "absent");
  EXPECT_ERROR(ns["bob"]["k"] = 1, NotFound, "bob");
  EXPECT_ERROR(ns["bob"].push_back(1), NotFound, "bob");
  EXPECT_ERROR(ns["ada"]["age"].object(), TypeError);
  EXPECT_ERROR(ns["ada"]["age"]["k"] = 1, TypeError);
  EXPECT_ERROR(ns["ada"]["cart"]["k"].get(), TypeError);
  EXPECT_ERROR(ns["ada"].push_back(1), TypeError);
  EXPECT_ERROR(ns["ada"]["age"].set(1, Policy::ttl(10min)), LifecyclePermission);
  EXPECT_EQ(ns["ada"].snapshot(), ada);
  EXPECT_EQ(ns.names(), Names{"ada"});
}

TEST_P(Trees, APathThroughAnotherTreeNamesItInErrors) {
  ns.set("other", Map{{"n", 1}}, Policy::ttl(10min));
  ns.set("tree", Array{ns.get("other")});
  EXPECT_EQ(ns["tree"][0]["n"].increment(), 2);
  EXPECT_ERROR(ns["tree"][0]["absent"].get(), NotFound, "main/other");
  EXPECT_ERROR(ns["tree"][0]["n"].increment(INT64_MAX), InvalidArgument, "main/other");
  Value deep;
  for (int i = 0; i < 512; ++i) deep = Array{deep};
  EXPECT_ERROR(ns["tree"][0]["n"] = deep, LimitExceeded, "main/other");
  EXPECT_EQ(ns["tree"][0]["n"].get(), 2);
  advance(11min);
  EXPECT_ERROR(ns["tree"][0]["n"].get(), NotFound, "has expired");
}

TEST_P(Trees, EveryWayOfLettingGoDeletesTheWholeSubtree) {
  const std::vector<std::function<void(const List&, const Dict&)>> ways{
      [](auto& list, auto& dict) { list.erase(0), dict.erase("k"); },
      [](auto& list, auto& dict) { list.set(0, 1), dict.set("k", 1); },
      [](auto& list, auto& dict) { list.pop_back(), dict.pop("k"); },
      [](auto& list, auto& dict) { list.clear(), dict.clear(); },
      [](auto& list, auto& dict) { list.remove(rows(3)), dict.merge({{"k", 1}}); }};
  for (const auto& let_go : ways) {
    ns.set("list", Array{Value(rows(3))});
    ns.set("dict", Map{{"k", rows(3)}});
    const List in_list = ns["list"][0][2]["tags"].list();
    const List in_dict = ns["dict"]["k"][2]["tags"].list();
    let_go(ns.list("list"), ns.dict("dict"));
    EXPECT_ERROR(in_list.push_back(1), ObjectGone);
    EXPECT_ERROR(in_dict.push_back(1), ObjectGone);
    reclaim();
    EXPECT_EQ(records(), 2 * records_of_a_root);
    EXPECT_TRUE(is_consistent());
  }
  ns.clear();
  reclaim();
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Trees, ASubtreeThatGrowsWhileItIsErasedGoesWhole) {
  std::optional<List> tags;
  interrupt_each_call(
      [&] {
        ns.set("doc", Map{{"rows", rows(2)}});
        tags = ns["doc"]["rows"][0]["tags"].list();
      },
      [](const Domain& other) { other.get_namespace("main").dict("doc").erase("rows"); },
      [&] {
        if (tags->exists()) tags->push_back(rows(1));
      },
      [&] {
        reclaim();
        EXPECT_EQ(records(), records_of_a_root);
        EXPECT_TRUE(is_consistent());
      });
}

TEST_P(Trees, ASnapshotShowsOneInstant) {
  Value seen;
  interrupt_each_call(
      [&] { ns.set("doc", json("[0, [0, [0]]]")); },
      [&](const Domain& other) { seen = other.get_namespace("main").list("doc").snapshot(); },
      [&] {
        ns["doc"][0] = 1;
        ns["doc"][1][1][0] = 1;
      },
      [&] { EXPECT_TRUE(seen == json("[0, [0, [0]]]") || seen == json("[1, [0, [1]]]")) << seen; });
}

TEST_P(Trees, AReaderSeesTheOldValueOrTheNewDuringOverwrites) {
  ns.set("doc", rows(3));
  const List doc = ns.list("doc");
  in_parallel([&](int thread) {
    for (int i = 0; i < 30; ++i) {
      if (thread < 2) ns.set("doc", rows(3, thread));
      const Array seen = doc.snapshot();
      EXPECT_TRUE(seen == rows(3, 0) || seen == rows(3, 1)) << Value(seen);
    }
  });
  EXPECT_TRUE(is_consistent());
}

TEST_P(Trees, ABadLastItemLeavesTheOldValue) {
  ns.set("doc", rows(1));
  const Value bad_item = domain.ensure_namespace("far").get_or_create("foreign", Array{});
  Array bad{rows(2), bad_item};
  const Names before = all_keys();
  EXPECT_ERROR(ns.set("doc", bad), InvalidArgument);
  EXPECT_ERROR(ns.list("doc").extend(bad), InvalidArgument);
  EXPECT_ERROR(ns.list("doc").dict(0).merge({{"id", 5}, {"z", bad}}), InvalidArgument);
  EXPECT_ERROR(ns.update("doc", [&](const auto&) { return bad; }), InvalidArgument);
  EXPECT_EQ(ns.list("doc").snapshot(), rows(1));
  EXPECT_EQ(all_keys(), before);
}

TEST_P(Trees, NestingStopsAt512Levels) {
  ns.set("deep", nested(512));
  EXPECT_EQ(ns["deep"].snapshot(), nested(512));
  List innermost = ns.list("deep");
  for (int level = 1; level < 511; ++level) innermost = innermost.list(0);
  EXPECT_ERROR(innermost.push_back(nested(2)), LimitExceeded, "512");
  innermost.push_back(nested(1));
  innermost = innermost.list(0);
  EXPECT_ERROR(innermost.push_back(Array{}), LimitExceeded, "512");
  EXPECT_EQ(innermost.push_back("more"), 2U);
  EXPECT_ERROR(ns.list("deep").push_back(nested(512)), LimitExceeded, "512");
  EXPECT_TRUE(is_consistent());
  ns.list("deep").erase(0);
  EXPECT_FALSE(innermost.exists());
  EXPECT_EQ(records(), records_of_a_root);
}

TEST_P(Trees, OversizedWritesAreRefusedWhole) {
  ns.set("list", Array{});
  const Names before = all_keys();
  // Copies of a Value share their elements, so these take little memory.
  const auto thousands = [](size_t count) {
    return Array(std::vector<Value>(count, numbers(1000)));
  };
  EXPECT_ERROR(ns.list("list").extend(thousands(1001)), LimitExceeded);
  EXPECT_ERROR(ns.set("list", thousands(20'001)), LimitExceeded);
  EXPECT_ERROR(ns.set("text", std::string((size_t{256} << 20) + 1, 'x')), LimitExceeded);
  EXPECT_EQ(all_keys(), before);
}

TEST_P(Trees, LargeValuesReadBackAndGoWithoutATrace) {
  for (const Value& value : Array{rows(1500), numbers(100'000)}) {
    ns.set("large", value, Policy::sliding(10min));
    EXPECT_TRUE(has_left(ns.object("large"), 10min));
    advance(5min);  // Past the time at which an unfinished write is given up.
    reclaim();
    EXPECT_TRUE(ns["large"].snapshot() == value);
    EXPECT_TRUE(is_consistent());
  }
  advance(6min);
  reclaim();
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Trees, ALargeWriteThatStallsIsNeverSeenInPart) {
  const Value large = rows(1100);
  bool returned = false;
  interrupt_each_call([&] { ns.set("doc", rows(1)); },
                      [&](const Domain& other) {
                        returned = false;
                        try {
                          other.get_namespace("main").set("doc", large);
                          returned = true;
                        } catch (const Unavailable&) {
                          // Its pieces were reclaimed, so it may give up.
                        }
                      },
                      [&] {
                        const Value seen = ns["doc"].snapshot();
                        EXPECT_TRUE(seen == rows(1) || seen == large);
                        advance(2min);
                        reclaim();
                      },
                      [&] {
                        EXPECT_TRUE(ns["doc"].snapshot() == (returned ? large : rows(1)));
                        ns.erase("doc");
                        advance(2min);
                        reclaim();
                        EXPECT_TRUE(only_bookkeeping_is_left());
                      });
}

}  // namespace
}  // namespace tenure::test
