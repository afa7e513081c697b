// What happens at and after a deadline: invisibility at once, then reclaiming in steps.

#include "objects.h"
#include "support/process.h"

namespace tenure::test {
namespace {

class Expiry : public ObjectTest {};
TENURE_ON_EVERY_BACKEND(Expiry);

TEST_P(Expiry, EachReadByNameCanBeTheFirstToMeetAnExpiredObject) {
  const std::vector<std::function<bool()>> finds_nothing{
      [&] { return !ns.contains("doc"); },
      [&] { return !ns.find("doc"); },
      [&] { return !ns.get_many({"doc"})[0]; },
      [&] { return ns.size() == 0; },
      [&] { return ns.begin() == Namespace::end(); },
      [&] { return !ns.erase("doc"); },
      [&] { return !ns.pop("doc"); },
      [&] { return ns.increment("doc") == 1 && ns.erase("doc"); },
      [&] { return bool(throws<NotFound>([&] { ns["doc"][0].get(); }, {})); },
      [&] {
        return bool(throws<NotFound>([&] { domain.resolve("tenure://shop/main/doc"); }, {}));
      }};
  for (const bool restarts : {false, true}) {
    for (size_t i = 0; i < finds_nothing.size(); ++i) {
      ns.set("doc", rows(2), Policy::ttl(10min));
      if (restarts) close();
      advance(11min);
      if (restarts) restart();
      EXPECT_TRUE(finds_nothing[i]()) << "read " << i;
      EXPECT_TRUE(ns.set_if_absent("doc", Map{{"new", Array{}}}));
      reclaim();
      EXPECT_EQ(ns["doc"].snapshot(), json(R"({"new": []})"));
    }
  }
}

TEST_P(Expiry, EachCallOnAnOldHandleThrowsAndRevivesNothing) {
  const std::vector<void (*)(const List&)> calls{[](const List& list) { list.type(); },
                                                 [](const List& list) { list.size(); },
                                                 [](const List& list) { list.policy(); },
                                                 [](const List& list) { list.remaining_ttl(); },
                                                 [](const List& list) { list.created_at(); },
                                                 [](const List& list) { list.referrers(); },
                                                 [](const List& list) { list.find(0); },
                                                 [](const List& list) { list.slice(0, 0); },
                                                 [](const List& list) { list.snapshot(); },
                                                 [](const List& list) { list.begin(); },
                                                 [](const List& list) { list.contains(1); },
                                                 [](const List& list) { list.push_back(1); },
                                                 [](const List& list) { list.push_back(Map{}); },
                                                 [](const List& list) { list.extend({}); },
                                                 [](const List& list) { list.pop_front(); },
                                                 [](const List& list) { list.clear(); },
                                                 [](const List& list) { list.wait_pop_back(1min); },
                                                 [](const List& list) { list.persist(); },
                                                 [](const List& list) { list.refresh_ttl(); },
                                                 [](const List& list) { list.uri(); }};
  for (size_t i = 0; i < calls.size(); ++i) {
    ns.set("doc", json("[[1]]"), Policy::sliding(10min));
    const List root = ns.list("doc");
    const List child = root.list(0);
    advance(11min);
    EXPECT_ERROR(calls[i](child), ObjectGone) << "call " << i;
    EXPECT_ERROR(calls[i](root), ObjectGone, "doc") << "call " << i;
    EXPECT_FALSE(root.exists() || child.exists());
  }
  reclaim();
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Expiry, AnAliasToAnExpiredObjectIsAbsentAndItsNameFree) {
  ns.set("doc", rows(1), Policy::ttl(10min));
  ns.set("current", ns.list("doc"));
  advance(11min);
  EXPECT_FALSE(ns.contains("current"));
  restart();
  EXPECT_EQ(ns.size(), 0U);
  EXPECT_TRUE(ns.set_if_absent("current", 1));
}

TEST_P(Expiry, NoElementOfARefilledContainerOutlivesItsDeadline) {
  ns.set_default_policy(Policy::ttl(10min));
  ns.set_many({{"empty", Array{}}, {"dict", Map{}}, {"set", ValueSet{1}}});
  for (const char* name : {"cleared", "sorted", "reversed", "drained"}) ns.set(name, Array{2, 1});
  ns.list("cleared").clear();
  ns.list("sorted").sort();
  ns.list("reversed").reverse();
  while (ns["drained"].pop_back()) {
  }
  ns.set_of("set").intersect(ValueSet{});
  advance(5min);
  for (const char* name : {"empty", "cleared", "sorted", "reversed", "drained"})
    ns[name].push_back(3);
  ns["dict"]["n"].increment();
  ns.set_of("set").unite(ValueSet{3});
  advance(6min);
  EXPECT_TRUE(only_bookkeeping_is_left());
  ns.set("cleared", Array{});
  EXPECT_TRUE(ns.list("cleared").empty());
}

TEST_P(Expiry, AChildAddedLateGoesWithItsTree) {
  ns.set("doc", Array{}, Policy::ttl(10min));
  advance(8min);
  ns["doc"].push_back(rows(2));
  const List child = ns["doc"][0].list();
  advance(3min);
  EXPECT_FALSE(child.exists());
  reclaim();
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Expiry, ADeadlineDuringAWriteLeavesNothingPermanent) {
  const std::vector<std::function<void(const Namespace&)>> writes{
      [](const Namespace& in) { in.increment("count", 1, Policy::ttl(10min)); },
      [](const Namespace& in) { in.object("count").set_value(2); },
      [](const Namespace& in) { in["flat"].push_back(1); },
      [](const Namespace& in) { in["tree"][0]["id"].increment(); },
      [](const Namespace& in) { in["tree"][0]["tags"].push_back(rows(1)); }};
  for (const auto& write : writes) {
    interrupt_each_call(
        [&] {
          ns.set_many({{"count", 1}, {"flat", Array{}}, {"tree", rows(1)}}, Policy::ttl(10min));
        },
        [&](const Domain& other) {
          try {
            write(other.get_namespace("main"));
          } catch (const ObjectGone&) {  // It expired after the lookup.
          } catch (const NotFound&) {    // It expired before.
          }
        },
        [&] { advance(11min); },
        [&] {
          advance(11min);
          reclaim();
          EXPECT_TRUE(only_bookkeeping_is_left());
        });
  }
}

TEST_P(Expiry, WhatWasRemovedStaysAwayWhenTheClockStepsBack) {
  constexpr Millis year = std::chrono::years(1);
  ns.set_many({{"count", 1}, {"tree", rows(3)}}, Policy::sliding(10min));
  advance(year);
  while (store->expire_step(1000).more_due) {
  }
  reclaim();
  advance(-year);
  EXPECT_EQ(ns.size(), 0U);
  restart();
  EXPECT_EQ(ns.size(), 0U);
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Expiry, ATreeWhoseRemovalHasBegunStaysAwayWhenTheClockStepsBack) {
  ns.set("tree", rows(30), Policy::ttl(10min));
  advance(11min);
  EXPECT_GT(domain.expire_step(10).removed, 0U);
  advance(-11min);
  EXPECT_FALSE(ns.contains("tree"));
  restart();
  EXPECT_FALSE(ns.contains("tree"));
}

TEST_P(Expiry, AnExtensionThatRacesWithTheSweeperKeepsAllOrNothing) {
  bool extended = false;
  // The renewal leaves the tree due for a look, with five minutes to live.
  const auto prepare = [&] {
    ns.set("doc", rows(3), Policy::sliding(10min));
    advance(6min);
    ns["doc"][0]["id"] = 0;
    advance(5min);
  };
  const auto extend = [&](const Domain& in) {
    extended = false;
    try {
      in.get_namespace("main").object("doc").set_policy(Policy::ttl(1h));
      extended = true;
    } catch (const ObjectGone&) {  // It expired after the lookup.
    } catch (const NotFound&) {    // It expired before.
    }
  };
  const auto expire_and_sweep = [&] {
    advance(20min);
    reclaim();
  };
  const auto verify = [&] {
    expire_and_sweep();
    if (extended) {
      EXPECT_EQ(ns.list("doc").snapshot(), rows(3));
      advance(1h);
      reclaim();
    }
    EXPECT_TRUE(only_bookkeeping_is_left());
  };
  const auto sweep = [](const Domain& in) { in.expire_step(1000); };
  interrupt_each_call(prepare, sweep, [&] { extend(domain); }, verify);
  interrupt_each_call(prepare, extend, expire_and_sweep, verify);
}

TEST_P(Expiry, TheSweeperSparesANewTreeUnderTheSameName) {
  interrupt_each_call(
      [&] {
        ns.set("doc", rows(3), Policy::ttl(10min));
        advance(11min);
      },
      [](const Domain& other) { other.expire_step(1000); }, [&] { ns.set("doc", rows(2, 1)); },
      [&] {
        reclaim();
        EXPECT_EQ(ns.list("doc").snapshot(), rows(2, 1));
        EXPECT_TRUE(is_consistent());
      });
}

TEST_P(Expiry, StepsAreBoundedAndReachEveryNamespace) {
  const auto keys_of_containers = [&] { return keys_of(*store, "*:~*").size(); };
  for (const size_t limit : {1, 10, 50}) {
    ns.set("expired", rows(20), Policy::ttl(10min));
    domain.ensure_namespace("other").set("erased", rows(20));
    EXPECT_EQ(domain.expire_step(limit).removed, 0U);
    domain.get_namespace("other").erase("erased");
    advance(11min);
    ExpiryStep step{.more_due = true};
    for (int steps = 0; step.more_due && steps < 1000; ++steps) {
      const size_t before = keys_of_containers();
      step = domain.expire_step(limit);
      // A container's three keys go together, and the tree's set of members with the last of them.
      EXPECT_LE(step.removed, std::max<size_t>(limit, 4));
      EXPECT_LE(before - keys_of_containers(), step.removed);
    }
    EXPECT_TRUE(only_bookkeeping_is_left()) << "limit " << limit;
  }
}

TEST_P(Expiry, AReadOnlyStoreHidesAnExpiredTreeAndRemovesNothing) {
  ns.set("doc", rows(3), Policy::ttl(10min));
  restart("read_only=true");
  advance(11min);
  const Names before = data_keys();
  EXPECT_FALSE(ns.contains("doc"));
  EXPECT_EQ(domain.expire_step(1000).removed, 0U);
  EXPECT_EQ(data_keys(), before);
}

TEST_P(Expiry, AWriterTakesAStepBeforeItCloses) {
  close();
  store.reset();
  store = Store::open(url("active_expiry=on&expiry_interval=1h"));
  {
    const Namespace writer = Domain::open(store, "brief").ensure_namespace("main");
    writer.set("doc", rows(3));
    writer.erase("doc");
  }
  EXPECT_TRUE(only_bookkeeping_is_left());
}

// The store runs on real time, with its background thread.
class RealTime : public ObjectTest {
 protected:
  void SetUp() override {
    ObjectTest::SetUp();
    if (IsSkipped()) return;
    close();
    store.reset();
    store = Store::open(url("active_expiry=on&expiry_interval=5ms"));
    domain = Domain::open(store, "shop");
    ns = domain.ensure_namespace("main");
  }
};
TENURE_ON_EVERY_BACKEND(RealTime);

TEST_P(RealTime, TheBackgroundThreadReclaimsExpiredAndErasedTrees) {
  ns.set("expired", rows(400), Policy::sliding(20ms));
  ns.set("erased", rows(20));
  ns.erase("erased");
  EXPECT_TRUE(eventually([&] { return data_keys().empty(); }));
}

TEST_P(RealTime, WritesThatRunIntoTheDeadlineLeaveNothingPermanent) {
  const Policy brief = Policy::ttl(3ms);
  for (int round = 0; round < 30; ++round) {
    const std::string name = std::to_string(round);
    ns.increment("count" + name, 1, brief);
    ns.set(name, round % 2 == 0 ? Array{} : rows(1), brief);
    try {
      const List list = ns.list(name);
      for (int i = 0; i < 100'000; ++i) {
        ns.increment("count" + name, 1, brief);
        list.push_back(i);
      }
      FAIL() << "the list outlived its deadline";
    } catch (const ObjectGone&) {  // It expired after the lookup.
    } catch (const NotFound&) {    // It expired before.
    }
  }
  EXPECT_TRUE(eventually([&] { return data_keys().empty(); }));
}

class ExactTime : public ObjectTest {};
TENURE_ON_BACKENDS(ExactTime, "memory", "rocksdb");

TEST_P(ExactTime, AnObjectLivesUntilTheMillisecondOfItsDeadline) {
  ns.set_many({{"count", 1}, {"tree", rows(1)}}, Policy::ttl(1min));
  const List tags = ns["tree"][0]["tags"].list();
  advance(1min - 1ms);
  EXPECT_EQ(ns.increment("count"), 2);
  EXPECT_EQ(tags.push_back(Map{}), 3U);
  EXPECT_TRUE(has_left(tags, 1ms));
  advance(1ms);
  EXPECT_ERROR(tags.push_back(1), ObjectGone);
  reclaim();
  EXPECT_TRUE(only_bookkeeping_is_left());
  EXPECT_EQ(ns.increment("count", 1, Policy::ttl(1min)), 1);
  EXPECT_TRUE(has_left(ns.object("count"), 1min));
}

}  // namespace
}  // namespace tenure::test
