#include <tenure/faulty_store.h>

#include "objects/objects.h"
#include "support/process.h"

namespace tenure::test {
namespace {

using Leases = ObjectTest;

TEST_P(Leases, RevokingOrDestroyingOneTakesAllItsObjects) {
  Lease revoked = ns.grant_lease(1h);
  ns.set("scalar", 1, revoked);
  ns.set("tree", rows(3), revoked);
  {
    const Lease destroyed = ns.grant_lease(1h);
    ns.set("other", 1, destroyed);
    EXPECT_FALSE(revoked.lost());
    revoked.revoke();
    EXPECT_TRUE(revoked.lost());
    EXPECT_EQ(ns.names(), Names{"other"});
  }
  EXPECT_THROW(ns.set("late", 1, revoked), LifecycleError);
  reclaim();
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Leases, TheLeaderChangesWhenItsLeaseIsNoLongerRenewed) {
  const auto link = std::make_shared<FaultyStore>(store);
  Lease first = through(link).grant_lease(1h);
  const Lease second = ns.grant_lease(10h);
  EXPECT_TRUE(ns.set_if_absent("leader", "ada", first));
  EXPECT_FALSE(ns.set_if_absent("leader", "bob", second));
  ns.set("plans", rows(2), first);
  link->inject(Fault::unavailable());
  advance(61min);
  link->heal();
  EXPECT_TRUE(first.lost());
  EXPECT_FALSE(ns.contains("plans"));
  EXPECT_TRUE(ns.set_if_absent("leader", "bob", second));
  first.revoke();
  EXPECT_EQ(ns.get("leader"), Value("bob"));
}

TEST_P(Leases, AssigningOrSettingAPolicyUnties) {
  Lease lease = ns.grant_lease(1h);
  for (const char* name : {"assigned", "counted", "timed"}) ns.set(name, 1, lease);
  ns.set("persisted", rows(1), lease);
  ns.set("assigned", 2);
  ns.increment("counted");
  ns.object("timed").set_policy(Policy::ttl(5h));
  ns.object("persisted").persist();
  lease.revoke();
  reclaim();
  EXPECT_EQ(ns.names(), (Names{"assigned", "persisted", "timed"}));
  EXPECT_TRUE(is_consistent());
}

TEST_P(Leases, RevokeCanBeRepeatedAfterAnOutage) {
  const auto link = std::make_shared<FaultyStore>(store);
  Lease lease = through(link).grant_lease(1h);
  ns.set("tied", 1, lease);
  link->inject(Fault::unavailable());
  EXPECT_THROW(lease.revoke(), Unavailable);
  EXPECT_TRUE(ns.contains("tied"));
  link->heal();
  lease.revoke();
  EXPECT_FALSE(ns.contains("tied"));
}

TEST_P(Leases, ADeadWritersHoldDoesNotStallRenewal) {
  const Lease lease = ns.grant_lease(1500ms);
  ns.set("tree", rows(2), lease);
  const std::string record = keys_of(*store, "*}:obj:tree").at(0);
  store->call(Op::hset, record, "hold", "dead 120000");
  for (int renewal = 0; renewal < 2; ++renewal) {
    const auto deadline = [&] { return store->now() + ns.object("tree").remaining_ttl().value(); };
    const TimePoint before = deadline();
    if (clock()) advance(200ms);
    ASSERT_TRUE(eventually([&] { return deadline() > before + 100ms; }));
  }
  EXPECT_EQ(store->call(Op::hget, record, "hold")[0].text(), "dead 120000");
}

TENURE_ON_EVERY_BACKEND(Leases);

}  // namespace
}  // namespace tenure::test
