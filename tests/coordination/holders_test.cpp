// Holders that are real processes: killed, paused and forked.

#include <unistd.h>

#include "objects/objects.h"
#include "support/process.h"

namespace tenure::test {
namespace {

class Holders : public ObjectTest {
 protected:
  // Holds a lock and the leadership until it finds both lost. Returns 0 if it cannot unlock then.
  int hold() const {
    const Namespace own = Domain::open(url(), "shop").get_namespace("main");
    Lock lock = own.lock("job", {.ttl = 1s});
    const Lease lease = own.grant_lease(1s);
    own.set("leader", "child", lease);
    own.set("token", lock.token());
    if (write(STDOUT_FILENO, "ready", 5) != 5) return 2;
    return eventually([&] { return lock.lost() && lease.lost(); }) && !lock.unlock() ? 0 : 3;
  }
};

TEST_P(Holders, AKilledOneLosesItsLockAndItsLease) {
  Process holder([&] { return hold(); });
  ASSERT_TRUE(holder.wait_for_output("ready"));
  holder.signal(SIGKILL);
  EXPECT_GT(ns.lock("job").token(), ns.get("token").as<uint64_t>());
  EXPECT_TRUE(eventually([&] { return !ns.contains("leader"); }));
}

TEST_P(Holders, APausedOneLearnsOfItsLossAndItsSuccessorStands) {
  Process holder([&] { return hold(); });
  ASSERT_TRUE(holder.wait_for_output("ready"));
  holder.signal(SIGSTOP);
  const Lock lock = ns.lock("job");
  const Lease lease = ns.grant_lease(1h);
  ASSERT_TRUE(eventually([&] { return ns.set_if_absent("leader", "parent", lease); }));
  holder.signal(SIGCONT);
  EXPECT_EQ(holder.wait().status, 0);
  EXPECT_FALSE(lock.lost());
  EXPECT_GT(lock.token(), ns.get("token").as<uint64_t>());
  EXPECT_EQ(ns.get("leader"), Value("parent"));
}

TEST_P(Holders, AForkedChildHoldsAndReleasesNothingOfItsParents) {
  std::optional<Lock> lock = ns.lock("job");
  std::optional<Lease> lease = ns.grant_lease(1h);
  ns.set("tied", 1, *lease);
  Process child([&] {
    const bool holds_nothing =
        lock->lost() && lease->lost() && !lock->unlock() && !ns.try_lock("job");
    lock.reset();
    lease.reset();
    return holds_nothing && ns.lock("own").unlock() ? 0 : 2;
  });
  EXPECT_EQ(child.wait().status, 0);
  EXPECT_FALSE(lock->lost());
  EXPECT_TRUE(ns.contains("tied"));
}

TENURE_ON_BACKENDS(Holders, "redis");

}  // namespace
}  // namespace tenure::test
