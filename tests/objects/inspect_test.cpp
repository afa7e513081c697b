// Inspector, describe_namespaces and the figures of a store and a domain.

#include <tenure/inspect.h>

#include "objects.h"
#include "support/counting_store.h"

namespace tenure::test {
namespace {

class Inspection : public ObjectTest {
 protected:
  Description describe(std::string_view name, size_t most_referrers = 0) const {
    return Inspector(domain, "main", {most_referrers}).describe(name).value();
  }

  static std::vector<Description> entries(const Domain& of, std::string_view name,
                                          size_t limit = SIZE_MAX) {
    const Inspector inspector(of, "main");
    std::vector<Description> all;
    if (const auto container = inspector.describe(name); container && container->is_container()) {
      inspector.describe_entries(*container, limit,
                                 [&](const Description& one) { all.push_back(one); });
    }
    return all;
  }
};
TENURE_ON_EVERY_BACKEND(Inspection);

TEST_P(Inspection, AgreesWithTheHandles) {
  ns.set("ada", json(R"({"cart": [["tea"], 2]})"), Policy::sliding(1h));
  ns.set("tea", ns["ada"]["cart"][0].get());
  ns.set("order", Array{ref(ns["tea"].get())});
  advance(10min);
  const Object tea = ns.object("tea");
  const Description found = describe("tea", 5);
  EXPECT_EQ(found.type, Type::list);
  EXPECT_EQ(found.size, 1U);
  EXPECT_TRUE(found.is_reference);
  EXPECT_EQ(found.canonical_name, tea.canonical_name());
  EXPECT_EQ(found.owner, tea.owner()->canonical_name());
  EXPECT_EQ(found.root, "ada");
  EXPECT_EQ(found.home.to_string(), "tenure://shop/main/ada/cart/0");
  EXPECT_EQ(found.policy, Policy::sliding(1h));
  EXPECT_GT(found.remaining_ttl, 49min);
  EXPECT_LE(found.remaining_ttl, 50min);
  EXPECT_EQ(found.updated_at, tea.updated_at());
  EXPECT_EQ(found.referrers,
            (std::vector<Uri>{{"shop", "main", "order"}, {"shop", "main", "tea"}}));
  EXPECT_EQ(describe("tea", 1).more_referrers, 1U);
  EXPECT_FALSE(describe(found.canonical_name).is_reference);

  const Inspector inspector(domain, "main");
  const std::vector<Description> owners = inspector.describe_owners(found);
  ASSERT_EQ(owners.size(), 2U);
  EXPECT_EQ(owners[0].canonical_name, "ada");
  EXPECT_EQ(owners[1].owner, "ada");
  EXPECT_TRUE(entries(domain, "order").at(0).is_reference);
  advance(51min);
  EXPECT_FALSE(inspector.describe("tea"));
  EXPECT_FALSE(inspector.describe(found.canonical_name));
  EXPECT_EQ(entries(domain, "order").at(0).type, Type::gone);
  EXPECT_THROW(Inspector(domain, "other"), NotFound);
}

TEST_P(Inspection, AHomeLeadsToItsObjectEvenWhereNoPathIsFound) {
  ns.set("long", rows(300));
  ns.set("odd", Map{{1, Array{}}, {"1", Array{}}});
  ns.set("far", ns["long"][299].get());
  ns.set("keyed", ns["odd"][1].get());
  for (const char* alias : {"far", "keyed"}) {
    EXPECT_EQ(domain.resolve(describe(alias).home.to_string()), ns.object(alias));
  }
}

TEST_P(Inspection, KeepsOnlyShortValues) {
  ns.set("short", "tea");
  ns.set("long", Bytes{std::string(5000, 'x')});
  EXPECT_EQ(describe("short").value, Value("tea"));
  EXPECT_EQ(describe("long").type, Type::bytes);
  EXPECT_EQ(describe("long").size, 5000U);
  EXPECT_FALSE(describe("long").value);
}

TEST_P(Inspection, TakesAFewRoundTripsForEachPage) {
  std::vector<Namespace::Entry> values;
  std::vector<Map::value_type> items;
  for (int i = 0; i < 1200; ++i) {
    values.emplace_back("n" + std::to_string(i), i % 2 == 0 ? Value(i) : Value(Array{i}));
    items.emplace_back(i, values.back().second);
  }
  ns.set_many(values);
  ns.set("dict", Map(items));
  const Names names = ns.names();
  const auto counter = std::make_shared<CountingStore>(store);
  const Domain counted = Domain::open(counter, "shop");
  Names seen;
  const auto note = [&](const Description& one) { seen.push_back(one.key.as<std::string>()); };
  EXPECT_LE(counter->round_trips_of([&] { Inspector(counted, "main").describe_each(names, note); }),
            8U);
  EXPECT_EQ(seen, names);
  std::vector<Description> all;
  EXPECT_LE(counter->round_trips_of([&] { all = entries(counted, "dict"); }), 40U);
  ASSERT_EQ(all.size(), items.size());
  for (size_t i = 0; i < all.size(); ++i) ASSERT_EQ(all[i].key, items[i].first);
  EXPECT_EQ(entries(domain, "dict", 3).size(), 3U);
}

TEST_P(Inspection, WhatChangesMeanwhileIsNeitherAnErrorNorEmpty) {
  const auto prepare = [&] {
    ns.clear();
    for (const char* name : {"erased", "retyped", "stays"}) ns.set(name, json("[[1], [2]]"));
    ns.set("alias", ns["retyped"][0].get());
  };
  const auto change = [&] {
    ns.erase("erased");
    ns.erase("alias");
    ns.set("retyped", json(R"({"a": [1], "b": [2]})"));
  };
  const auto inspect = [&](const Domain& through) {
    Names seen;
    Inspector(through, "main", {5})
        .describe_each(Names{"alias", "erased", "retyped", "stays"}, [&](const Description& one) {
          seen.push_back(one.key.as<std::string>());
          EXPECT_EQ(one.size, one.is_reference ? 1U : 2U) << seen.back();
        });
    ASSERT_GE(seen.size(), 2U);
    EXPECT_EQ(Names(seen.end() - 2, seen.end()), (Names{"retyped", "stays"}));
    for (const char* name : {"erased", "retyped"}) {
      for (const Description& entry : entries(through, name)) {
        EXPECT_TRUE(entry.type == Type::gone || entry.size == 1U) << name;
      }
    }
  };
  interrupt_each_call(prepare, inspect, change, [] {});
}

TEST_P(Inspection, CountsTheNamesOfEachNamespace) {
  ns.set("a", json("[[1]]"), Policy::ttl(1h));
  ns.set("stale", ns.list("a"));
  ns.set("x}:obj:y", Array{1});
  domain.ensure_namespace("empty", Policy::ttl(1h));
  Domain::open(store, "shop2").ensure_namespace("main").set("other", 1);
  EXPECT_EQ(describe_namespaces(domain).at(1).size, 3U);
  advance(61min);
  const std::vector<NamespaceDescription> all = describe_namespaces(domain);
  ASSERT_EQ(all.size(), 2U);
  EXPECT_EQ(all[0].name, "empty");
  EXPECT_EQ(all[0].default_policy, Policy::ttl(1h));
  EXPECT_EQ(all[0].size, 0U);
  EXPECT_EQ(all[1].size, 1U);
}

TEST_P(Inspection, TheBacklogHoldsExpiredAndErasedTreesUntilTheyAreReclaimed) {
  const Namespace other = domain.ensure_namespace("other");
  other.set("expires", json("[[1]]"), Policy::ttl(1h));
  ns.set("lasts", json("[[1]]"), Policy::ttl(24h));
  ns.set("erased", json("[[1]]"));
  EXPECT_EQ(domain.stats(), DomainStats{.namespaces = 2});
  const auto expect_stats = [&](uint64_t backlog, Millis lag) {
    const DomainStats stats = domain.stats();
    EXPECT_EQ(stats.backlog, backlog);
    EXPECT_GE(stats.lag, lag);
    EXPECT_LE(stats.lag, lag + (clock() ? 0min : 1min));
  };
  ns.erase("erased");
  advance(10min);
  expect_stats(1, 10min);
  reclaim();
  advance(55min);
  expect_stats(1, 5min);
  ns.erase("lasts");
  advance(2min);
  expect_stats(2, 7min);
  reclaim();
  EXPECT_EQ(domain.stats(), DomainStats{.namespaces = 2});
}

TEST_P(Inspection, TheStoreTellsItsMemoryAndWhatItKnowsOfExpiry) {
  store->set("tenure:first", "v", 1h);
  store->set("tenure:second", "v", 2h);
  advance(3h);
  const StoreStats stats = store->stats();
  EXPECT_GT(stats.memory, 0U);
  ASSERT_EQ(stats.backlog.has_value(), stats.lag.has_value());
  if (!stats.backlog) return;
  EXPECT_EQ(stats.backlog, 2U);
  EXPECT_GE(stats.lag, 2h);
  EXPECT_LE(stats.lag, 2h + 1min);
}

}  // namespace
}  // namespace tenure::test
