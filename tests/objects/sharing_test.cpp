// Aliases, containers with several holders, and who owns what is shared.

#include <algorithm>

#include "objects.h"

namespace tenure::test {
namespace {

// Every test must leave the rules intact, and nothing behind once its names are gone.
class Sharing : public ObjectTest {
 protected:
  void TearDown() override {
    if (IsSkipped()) return;
    EXPECT_TRUE(is_consistent());
    ns.clear();
    reclaim();
    EXPECT_TRUE(only_bookkeeping_is_left());
  }

  // Makes `name` a list of one list, and returns the inner one.
  List child_of(std::string_view name, const Policy& policy = Policy::permanent()) {
    ns.set(name, json("[[1, [2]]]"), policy);
    return ns.list(name).list(0);
  }
  List holder(std::string_view name, const Value& element,
              const Policy& policy = Policy::permanent()) {
    ns.set(name, Array{}, policy);
    ns.list(name).push_back(element);
    return ns.list(name);
  }

  const Value content = json("[1, [2]]");
};
TENURE_ON_EVERY_BACKEND(Sharing);

TEST_P(Sharing, ChangesLifetimeCallsAndLocksGoThroughAnAlias) {
  ns.set("data", Array{1});
  ns.set("alias", ns.get("data"));
  const List alias = ns.list("alias");
  EXPECT_TRUE(alias.is_reference());
  alias.push_back(2);
  alias.expire_in(1h);
  EXPECT_EQ(ns.list("data").snapshot(), json("[1, 2]"));
  EXPECT_TRUE(has_left(ns.object("data"), 1h));
  const Lock lock = alias.lock();
  EXPECT_ERROR((void)ns.lock("data"), InvalidArgument);
}

TEST_P(Sharing, AnAliasOfAnAliasSurvivesRebindingAndErasingTheFirst) {
  ns.set("data", Array{1});
  ns.set("first", ns.get("data"));
  ns.set("second", ns.get("first"));
  ns.set("first", 7);
  EXPECT_EQ(ns.object("second").canonical_name(), "data");
  EXPECT_EQ(ns.object("data").referrers(), Names{"second"});
  EXPECT_TRUE(ns.erase("second"));
  EXPECT_EQ(ns.list("data").snapshot(), Array{1});
}

TEST_P(Sharing, AScalarIsCopiedAndASharedValueBecomesOneChild) {
  ns.set("scalar", 1);
  ns.set("copy", ns.object("scalar"));
  ns.increment("scalar");
  EXPECT_EQ(ns.get("copy"), 1);
  const Value shared = Value::shared(Array{1});
  ns.set("pair", Array{shared, shared});
  ns.list("pair").list(0).push_back(2);
  EXPECT_EQ(ns.list("pair").snapshot(), json("[[1, 2], [1, 2]]"));
}

TEST_P(Sharing, AReferencedNameStaysUntilTheLastSlotLetsGo) {
  ns.set("data", Array{1});
  const List twice = holder("twice", ns.get("data"));
  twice.push_back(ns.get("data"));
  ns.set("alias", ns.get("data"));
  try {
    ns.set("data", 1);
    FAIL() << "it was overwritten";
  } catch (const ObjectReferenced& error) {
    EXPECT_EQ(error.referrers(), (Names{"alias", "twice"}));
  }
  ns.erase("alias");
  twice.erase(0);
  EXPECT_ERROR(ns.erase("data"), ObjectReferenced, "twice");
  twice.erase(0);
  EXPECT_TRUE(ns.erase("data"));
}

TEST_P(Sharing, ANamedChildOutlivesItsHolderAndIsFreeAtOnce) {
  ns.set("data", Array{1});
  holder("brief", ns.get("data"), Policy::ttl(1h));
  advance(1h);
  EXPECT_EQ(ns.object("data").policy(), Policy::permanent());
  EXPECT_TRUE(ns.erase("data"));
}

TEST_P(Sharing, OwnershipPassesToTheLatestDeadlineThenByNameAndTheLastDeletes) {
  const List child = child_of("first");
  holder("a", child, Policy::ttl(1h));
  holder("c", child);
  holder("b", child);
  ns.erase("first");
  EXPECT_EQ(child.owner()->name(), "b");
  ns.erase("b");
  EXPECT_EQ(child.owner()->name(), "c");
  ns.list("c").clear();
  EXPECT_TRUE(has_left(child.list(1), 1h));
  const List grandchild = child.list(1);
  ns.list("a").clear();
  EXPECT_FALSE(child.exists());
  EXPECT_FALSE(grandchild.exists());
}

TEST_P(Sharing, OwnershipStaysInTheTreeIfItCan) {
  const List child = child_of("tree", Policy::ttl(1h));
  holder("other", ref(child));
  const List tree = ns.list("tree");
  tree.push_back(Map{{"again", child}});
  tree.erase(0);
  EXPECT_TRUE(*child.owner() == tree.dict(0));
}

TEST_P(Sharing, WhatOnlyAliasesHoldOwnsItselfUntilTheLastGoes) {
  const List child = child_of("tree", Policy::ttl(3h));
  ns.set("a", child);
  ns.set("b", child);
  advance(1h);
  ns.erase("tree");
  EXPECT_FALSE(child.owner());
  EXPECT_TRUE(has_left(child, 2h));
  ns.erase("a");
  EXPECT_EQ(domain.resolve(child.uri()).snapshot(), content);
  const std::string uri = child.uri();
  ns.erase("b");
  EXPECT_ERROR(domain.resolve(uri), NotFound);
}

TEST_P(Sharing, NewReferencesCountBeforeOldOnesAreReleased) {
  const List child = child_of("x");
  ns.set("x", ns.list("x").shallow_copy());
  EXPECT_TRUE(ns.list("x").list(0) == child);
  ns.set("x", child);
  EXPECT_EQ(ns.object("x").snapshot(), content);
}

TEST_P(Sharing, AGoneElementKeepsItsSlotAndNothingAttachesToALaterObject) {
  ns.set("data", Array{1}, Policy::ttl(1h));
  const List list = holder("list", ns.get("data"));
  ns.set("alias", ns.get("data"));
  advance(1h);
  ns.set("data", Array{2});
  EXPECT_TRUE(list.get(0).is_gone());
  EXPECT_TRUE(list.snapshot()[0].is_gone());
  EXPECT_FALSE(ns.contains("alias"));
  ns.set("alias", 5);
  reclaim();
  EXPECT_EQ(ns.get("alias"), 5);
  EXPECT_FALSE(ns.object("data").has_referrers());
}

TEST_P(Sharing, AGoneElementIsGoneAsEveryKindOfHandle) {
  ns.set("data", Array{1}, Policy::ttl(1h));
  const List list = holder("list", ns.get("data"));
  advance(1h);
  const Value gone = list.get(0);
  EXPECT_THROW(gone.as<Object>(), ObjectGone);
  EXPECT_THROW(gone.as<List>(), ObjectGone);
  EXPECT_THROW(gone.as<Dict>(), ObjectGone);
  EXPECT_THROW(gone.as<Set>(), ObjectGone);
  EXPECT_THROW(list[0].object(), ObjectGone);
}

TEST_P(Sharing, NoIdRepeatsUnderOneName) {
  ns.set("name", Array{1}, Policy::ttl(1h));
  const List list = holder("list", ns.get("name"));
  ns.set("alias", ns.get("name"));
  advance(1h);
  Names heads;
  for (int i = 0; i < 10'000; ++i) {
    ns.set("name", Array{});
    heads.emplace_back(store->call(Op::hget, "tenure:{shop:main}:obj:name", "head")[0].text());
    if (i % 100 == 0) {
      ASSERT_TRUE(list.get(0).is_gone() && !ns.contains("alias"));
    }
    ns.erase("name");
  }
  std::ranges::sort(heads);
  EXPECT_EQ(std::ranges::adjacent_find(heads), heads.end());
}

TEST_P(Sharing, AnExpiringTreesElementIsHeldOnlyAsASnapshotOrByRef) {
  const List item = child_of("cart", Policy::ttl(1h));
  EXPECT_ERROR(holder("order", item), LifecycleError, "cart", "snapshot()", "tenure::ref");
  const List order = holder("order", ref(item));
  order.push_back(item.snapshot());
  advance(1h);
  EXPECT_TRUE(order.get(0).is_gone());
  EXPECT_EQ(order.list(1).snapshot(), content);
}

TEST_P(Sharing, NoNewPolicyExposesAFirmElement) {
  holder("order", child_of("stock"));
  EXPECT_ERROR(ns.object("stock").expire_in(1h), LifecycleError, "order");
  EXPECT_EQ(ns.object("stock").policy(), Policy::permanent());
}

TEST_P(Sharing, NoReassignmentExposesAFirmElement) {
  const List item = child_of("stock");
  const List order = holder("order", item, Policy::ttl(1h));
  const Array items = ns.list("stock").shallow_copy();
  EXPECT_ERROR(ns.set("stock", items, Policy::ttl(2h)), LifecycleError, "order");
  EXPECT_EQ(item.policy(), Policy::permanent());
  // A permanent holder takes the item over, so nobody can lose it.
  order.persist();
  ns.set("stock", items, Policy::ttl(2h));
  EXPECT_EQ(item.owner()->name(), "order");
}

TEST_P(Sharing, NoMoveExposesAFirmElement) {
  ns.set("cart", Array{}, Policy::ttl(1h));
  // The element to move holds a child that its old tree also holds.
  ns.set("shelf", json("[[[1]]]"), Policy::ttl(1h));
  const List shelf = ns.list("shelf");
  shelf.push_back(shelf.list(0).get(0));
  EXPECT_ERROR(shelf.move_to(ns.list("cart")), LifecycleError);
  EXPECT_EQ(shelf.snapshot(), json("[[[1]], [1]]"));
}

TEST_P(Sharing, TakingOwnershipTurnsTheFormerNameIntoAnAlias) {
  const List child = child_of("old", Policy::ttl(3h));
  ns.set("new", ns.get("old"));
  advance(1h);
  ns.object("new").take_ownership();
  EXPECT_TRUE(ns.object("old").is_reference());
  EXPECT_TRUE(has_left(ns.object("new"), 2h));
  ns.erase("old");
  EXPECT_EQ(child.owner()->name(), "new");
}

TEST_P(Sharing, TakingOwnershipLeavesTheFormerParentAReference) {
  ns.set("new", child_of("parent"));
  ns.object("new").take_ownership();
  EXPECT_EQ(ns.list("parent").list(0).canonical_name(), "new");
  ns.erase("parent");
  EXPECT_EQ(ns.object("new").snapshot(), content);
}

TEST_P(Sharing, OnlyAnAliasOfAnUnlockedObjectTakesOwnership) {
  EXPECT_ERROR(child_of("data").take_ownership(), InvalidArgument);
  EXPECT_ERROR(ns.object("data").take_ownership(), InvalidArgument);
  ns.set("alias", ns.get("data"));
  const Lock lock = ns.lock("data");
  EXPECT_ERROR(ns.object("alias").take_ownership(), LifecycleError);
}

TEST_P(Sharing, CyclesAreRefused) {
  const List child = child_of("tree");
  EXPECT_ERROR(child.push_back(child), CyclicReference);
  EXPECT_ERROR(child.list(1).push_back(Map{{"up", ns.get("tree")}}), CyclicReference);
  EXPECT_ERROR(child.push_back(holder("other", child)), CyclicReference);
  EXPECT_ERROR(ns.list("tree").move_to(child), CyclicReference);
  EXPECT_EQ(child.snapshot(), content);
}

TEST_P(Sharing, ASearchForADeeplySharedValueDoesNotUnfoldIt) {
  Value value = Array{1};
  const auto deepen = [&](int levels) {
    for (int level = 0; level < levels; ++level) value = Value::shared(Array{value, value});
  };
  deepen(8);
  const List list = holder("list", value);
  EXPECT_TRUE(list.contains(value));
  deepen(32);
  EXPECT_FALSE(list.contains(value));
  EXPECT_EQ(list.count(value), 0U);
  EXPECT_FALSE(list.remove(value));
}

TEST_P(Sharing, ExpiryStepsAloneReclaimStaleAliasesAndReferrerEntries) {
  ns.set("data", Array{1});
  holder("brief", ns.get("data"), Policy::ttl(1h));
  ns.set("alias", ns.get("brief"));
  ns.set("inner", child_of("tree", Policy::ttl(1h)));
  advance(1h);
  reclaim();
  for (const char* pattern : {"*:ref:*", "*alias", "*inner"}) {
    EXPECT_EQ(keys_of(*store, pattern), Names{}) << pattern;
  }
}

TEST_P(Sharing, ALockAndALeaseOutliveTheirDomain) {
  const Lock lock = through(store).lock("job");
  Lease lease = through(store).grant_lease(1h);
  ns.set("worker", rows(1), lease);
  EXPECT_FALSE(lock.lost());
  lease.revoke();
  EXPECT_FALSE(ns.contains("worker"));
}

}  // namespace
}  // namespace tenure::test
