// The policies, where a name gets its own, and how they reach a whole tree.

#include "objects.h"

namespace tenure::test {
namespace {

class Lifetimes : public ObjectTest {
 protected:
  using Calls = std::vector<std::function<void()>>;

  // Runs each call six minutes into the ten of a new "doc", and expects what is left afterwards.
  void expect_left_after_each(const Calls& calls, const Policy& policy, Millis left) {
    const Map parts{{"list", Array{2, 1, Map{}}},
                    {"dict", Map{{"n", 1}}},
                    {"set", ValueSet{1}},
                    {"empty", Array{}},
                    {"none", ValueSet{}}};
    for (size_t i = 0; i < calls.size(); ++i) {
      ns.set("doc", Map{{"in", parts}}, policy);
      advance(6min);
      calls[i]();
      EXPECT_TRUE(has_left(ns.object("doc"), left)) << "call " << i << " under " << policy;
    }
  }

  List list(const char* key = "list") { return ns["doc"]["in"][key].list(); }
  Dict dict() { return ns["doc"]["in"]["dict"].dict(); }
  Set set(const char* key = "set") { return ns["doc"]["in"][key].set_of(); }
};
TENURE_ON_EVERY_BACKEND(Lifetimes);

TEST_P(Lifetimes, EveryChangeRenewsASlidingTreeAndNoneMovesATtl) {
  const Calls changes{[&] { list().push_back(1); },
                      [&] { list().push_front(rows(1)); },
                      [&] { list().extend({1, 2}); },
                      [&] { list().set(0, 5); },
                      [&] { list().insert(1, 5); },
                      [&] { list().erase(1); },
                      [&] { list().pop_front(); },
                      [&] { list().pop_back(); },
                      [&] { list().remove(1); },
                      [&] { list().move_to(list("empty")); },
                      [&] { list().swap(0, 1); },
                      [&] { list().reverse(); },
                      [&] { list().sort(); },
                      [&] { list().clear(); },
                      [&] { dict().set("n", 2); },
                      [&] { dict().set_if_absent("m", 2); },
                      [&] { dict().merge({{"m", 2}}); },
                      [&] { dict().increment("n"); },
                      [&] { dict().erase("n"); },
                      [&] { dict().pop("n"); },
                      [&] { set().insert(2); },
                      [&] { set().erase(1); },
                      [&] { set().pop(); },
                      [&] { set().unite(ValueSet{2}); },
                      [&] { set().intersect(set("none")); },
                      [&] { set().subtract(ValueSet{1}); },
                      [&] { set().symmetric_subtract(ValueSet{1}); },
                      [&] { ns["doc"]["new"] = 1; },
                      [&] { ns.update("doc", [](const auto&) { return Map{}; }); },
                      [&] { ns.update("doc", [](const auto&) { return 1; }); }};
  expect_left_after_each(changes, Policy::sliding(10min), 10min);
  expect_left_after_each(changes, Policy::ttl(10min), 4min);
}

TEST_P(Lifetimes, ReadsAndCallsThatChangeNothingDoNotRenew) {
  expect_left_after_each({[&] { ns["doc"].snapshot(); },
                          [&] { list().get(0), list().size(), list().contains(1); },
                          [&] { dict().get("n"), dict().items(), set().union_with(set()); },
                          [&] { ns.set_if_absent("doc", 1), ns.get_or_create("doc", 1); },
                          [&] { list().remove(9); },
                          [&] { list().extend({}); },
                          [&] { list("empty").pop_back(); },
                          [&] { list("empty").move_to(list()); },
                          [&] { list("empty").clear(); },
                          [&] { dict().erase("absent"); },
                          [&] { dict().pop("absent"); },
                          [&] { dict().set_if_absent("n", 2); },
                          [&] { dict().merge({}); },
                          [&] { set().insert(1); },
                          [&] { set().erase(9); },
                          [&] { set("none").pop(); },
                          [&] { set().unite(ValueSet{1}); },
                          [&] { set().subtract(ValueSet{9}); },
                          [&] { EXPECT_ERROR(list().set(9, 1), NotFound); },
                          [&] { EXPECT_ERROR(dict().increment("n", INT64_MAX), InvalidArgument); }},
                         Policy::sliding(10min), 4min);
}

TEST_P(Lifetimes, AScalarsChangesRenewOnlyASlidingOneButAssignmentRenewsBoth) {
  for (const Policy& policy : {Policy::ttl(20min), Policy::sliding(20min)}) {
    const bool slides = policy.kind() == Policy::Kind::sliding;
    ns.set("count", 1, policy);
    const Object count = ns.object("count");
    advance(4min);
    ns.increment("count", 1, Policy::permanent());
    EXPECT_TRUE(has_left(count, slides ? 20min : 16min));
    advance(4min);
    count.set_value(5);
    EXPECT_TRUE(has_left(count, slides ? 20min : 12min));
    advance(4min);
    ns.update("count", [](const auto&) { return 6; }, Policy::permanent());
    EXPECT_TRUE(has_left(count, slides ? 20min : 8min));
    advance(4min);
    ns.set("count", 7);
    EXPECT_EQ(count.policy(), policy);
    EXPECT_TRUE(has_left(count, 20min));
  }
}

TEST_P(Lifetimes, OnlyAScalarThatReplacesAScalarKeepsTheOldPolicy) {
  ns.set_default_policy(Policy::sliding(1h));
  for (const Value& first : Array{1, rows(1)}) {
    for (const Value& second : Array{2, Array{}}) {
      for (const Policy& old : {Policy::ttl(10min), Policy::permanent()}) {
        ns.set("name", first, old);
        ns.set("name", second);
        const Policy expected = first.is_scalar() && second.is_scalar() ? old : Policy::sliding(1h);
        EXPECT_EQ(ns.object("name").policy(), expected);
        EXPECT_EQ(ns.object("name").remaining_ttl().has_value(), expected != Policy::permanent());
      }
    }
  }
}

TEST_P(Lifetimes, EveryMethodThatCreatesANameTakesAPolicy) {
  const Policy policy = Policy::ttl(10min);
  ns.set_if_absent("a", 1, policy);
  ns.set_many({{"b", 1}, {"c", rows(1)}}, policy);
  ns.get_or_create("d", Array{}, policy);
  ns.increment("e", 1, policy);
  ns.update("f", [](const auto&) { return 1; }, policy);
  EXPECT_EQ(ns.size(), 6U);
  for (const std::string& name : ns.names()) EXPECT_TRUE(has_left(ns.object(name), 10min)) << name;
  advance(11min);
  EXPECT_EQ(ns.increment("e", 1, policy), 1);
  EXPECT_TRUE(has_left(ns.object("e"), 10min));
  EXPECT_EQ(ns.names(), Names{"e"});
}

TEST_P(Lifetimes, ARateLimiterStartsAgainWithItsTtl) {
  for (int window = 0; window < 2; ++window) {
    EXPECT_EQ(ns.increment("hits", 1, Policy::ttl(1h)), 1);
    EXPECT_EQ(ns.increment("hits", 1, Policy::ttl(1h)), 2);
    EXPECT_TRUE(has_left(ns.object("hits"), 1h));
    advance(1h);
  }
  EXPECT_TRUE(is_consistent());
  reclaim();
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Lifetimes, OnlyTheNewestPolicyActsAfterEachOfTheNineChanges) {
  const auto policies = [](Millis lifetime) {
    return std::vector{Policy::permanent(), Policy::ttl(lifetime), Policy::sliding(lifetime)};
  };
  for (const Policy& old : policies(10min)) {
    for (const Policy& policy : policies(30min)) {
      SCOPED_TRACE(to_string(old) + " to " + to_string(policy));
      ns.set_many({{"count", 1}, {"flat", Array{1}}, {"tree", rows(2)}}, old);
      const List tags = ns["tree"][1]["tags"].list();
      tags.push_back("under the old policy");
      for (const std::string& name : ns.names()) through(store).object(name).set_policy(policy);
      advance(11min);
      reclaim();
      EXPECT_EQ(ns["flat"].snapshot(), json("[1]"));
      EXPECT_EQ(tags.push_back("under the new"), 4U);
      EXPECT_EQ(tags.policy(), policy);
      const bool stays = policy == Policy::permanent();
      if (stays) {
        EXPECT_FALSE(tags.remaining_ttl());
      } else {
        EXPECT_TRUE(has_left(ns.object("count"), 19min));
        EXPECT_TRUE(has_left(tags, policy == Policy::ttl(30min) ? 19min : 30min));
      }
      advance(31min);
      reclaim();
      EXPECT_EQ(ns.size(), stays ? 3U : 0U);
      EXPECT_EQ(tags.exists(), stays);
      EXPECT_EQ(data_keys().empty(), !stays);
    }
  }
}

TEST_P(Lifetimes, AShorterPolicyBringsReclaimingForward) {
  ns.set("tree", rows(2), Policy::ttl(10h));
  ns.object("tree").expire_in(10min);
  advance(11min);
  reclaim();
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Lifetimes, RefreshAndTheSamePolicyStartTheClockAnew) {
  for (const Policy& policy : {Policy::ttl(10min), Policy::sliding(10min)}) {
    expect_left_after_each(
        {[&] { ns.object("doc").refresh_ttl(); }, [&] { ns.object("doc").set_policy(policy); }},
        policy, 10min);
  }
  const Object doc = ns.object("doc");
  EXPECT_ERROR(doc.expire_in(1h), LifecycleError, "doc");
  EXPECT_ERROR(doc.expire_at(store->now() + 1h), LifecycleError, "doc");
  doc.persist();
  doc.refresh_ttl();
  EXPECT_EQ(doc.policy(), Policy::permanent());
  EXPECT_FALSE(doc.remaining_ttl());
}

TEST_P(Lifetimes, AFixedDeadlineOutlastsRefreshAndReassignment) {
  const TimePoint deadline = store->now() + 10min;
  ns.set("code", 1);
  const Object code = ns.object("code");
  code.expire_at(deadline);
  if (clock()) advance(4min);  // On Redis, advance() cannot move a deadline that a record holds.
  code.refresh_ttl();
  ns.set("code", 2);
  EXPECT_EQ(code.policy(), Policy::until(deadline));
  EXPECT_TRUE(has_left(code, clock() ? 6min : 10min));
  advance(11min);
  EXPECT_FALSE(code.exists());
}

TEST_P(Lifetimes, ADeadlineInThePastErases) {
  ns.set_many({{"count", 1}, {"tree", rows(2)}});
  ns.object("count").expire_at(TimePoint());
  ns.object("tree").expire_at(store->now() - 1s);
  EXPECT_ERROR(ns.set("late", rows(2), Policy::until(store->now() - 1s)), InvalidArgument);
  EXPECT_EQ(ns.size(), 0U);
  reclaim();
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Lifetimes, AnOwnedObjectRefusesAPolicyAndNamesItsOwner) {
  ns.set("orders", rows(1), Policy::ttl(10min));
  const Dict row = ns.list("orders").dict(0);
  EXPECT_ERROR(row.set_policy(Policy::sliding(1h)), LifecyclePermission, "orders");
  EXPECT_ERROR(row.expire_in(1h), LifecyclePermission, "orders");
  EXPECT_ERROR(row.expire_at(TimePoint()), LifecyclePermission, "orders");
  EXPECT_ERROR(row.persist(), LifecyclePermission, "orders");
  EXPECT_ERROR(row.refresh_ttl(), LifecyclePermission, "orders");
  EXPECT_TRUE(has_left(row, 10min));
}

TEST_P(Lifetimes, DurationsOutOfRangeAreRefusedAndChangeNothing) {
  ns.set("code", 1, Policy::ttl(10min));
  const Object code = ns.object("code");
  const auto expect_refused = [&](auto duration) {
    EXPECT_ERROR(ns.set("code", 2, Policy::ttl(duration)), InvalidArgument);
    EXPECT_ERROR(code.set_policy(Policy::sliding(duration)), InvalidArgument);
    EXPECT_ERROR(code.expire_in(duration), InvalidArgument);
  };
  for (const auto seconds : {std::chrono::seconds::max(), 0s, -1s}) expect_refused(seconds);
  expect_refused(100us);
  EXPECT_ERROR(code.expire_at(std::chrono::sys_seconds::max()), InvalidArgument);
  EXPECT_ERROR(ns.set("code", 2, Policy::until(TimePoint::max())), InvalidArgument);
  EXPECT_EQ(code.value(), 1);
  EXPECT_TRUE(has_left(code, 10min));
  code.expire_in(Lifetime::longest);
  EXPECT_TRUE(has_left(code, Lifetime::longest));
}

TEST_P(Lifetimes, APolicyChangeThatRacesWithAWriteUndoesNeither) {
  const auto prepare = [&] { ns.set("doc", rows(1), Policy::sliding(10min)); };
  const auto write = [](const Domain& in) {
    in.at(Uri::parse("main/doc/0/tags")).push_back(Map{});
  };
  const auto persist = [](const Domain& in) { in.get_namespace("main").object("doc").persist(); };
  const auto verify = [&] {
    advance(11min);
    reclaim();
    EXPECT_EQ(ns["doc"][0]["tags"].snapshot(), json(R"(["t", 0, {}])"));
  };
  interrupt_each_call(prepare, write, [&] { persist(domain); }, verify);
  interrupt_each_call(prepare, persist, [&] { write(domain); }, verify);
}

}  // namespace
}  // namespace tenure::test
