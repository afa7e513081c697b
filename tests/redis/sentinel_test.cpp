#include <tenure/tenure.h>

#include <future>
#include <thread>

#include "redis/server_test.h"
#include "support/interrupted_scan.h"
#include "support/managed_redis.h"
#include "support/sentinel_group.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

class Sentinels : public ::testing::Test {
 protected:
  void SetUp() override {
    TENURE_REQUIRE_REDIS();
    group = std::make_unique<SentinelGroup>();
    store = Store::open(group->url() + "?active_expiry=off");
  }

  void wait_for_the_replica() const {
    group->primary.command({"SET", "mark", "1"});
    ASSERT_TRUE(eventually([&] { return !group->replica.command({"GET", "mark"}).empty(); }));
  }

  std::unique_ptr<SentinelGroup> group;
  std::shared_ptr<Store> store;
};

TEST_F(Sentinels, ALocksWaiterOutlivesThePrimaryAndOneSentinel) {
  const Namespace ns = Domain::open(store, "shop").ensure_namespace("main");
  ns.increment("count");
  Lock held = ns.lock("job", {.ttl = 10min});
  auto waiter = std::async(std::launch::async, [&] {
    const Namespace other = Domain::open(group->url(), "shop").get_namespace("main");
    return other.lock("job", {.wait = 2min}).token();
  });
  ASSERT_TRUE(eventually([&] { return group->primary.info("blocked_clients") == "1"; }));
  wait_for_the_replica();

  group->primary.stop();
  group->sentinels[0].stop();
  for (const size_t i : {1, 2}) {
    group->sentinels[i].command({"SENTINEL", "SET", "main", "down-after-milliseconds", "1500"});
  }
  EXPECT_EQ(ns.increment("count"), 2);  // The new primary has none of the scripts.
  EXPECT_TRUE(held.unlock());
  EXPECT_GT(waiter.get(), held.token());
}

TEST_F(Sentinels, AWriteThatADemotedPrimaryRefusesRunsOnceOnTheNewOne) {
  store->increment("count");
  wait_for_the_replica();
  group->primary.command({"REPLICAOF", "127.0.0.1", std::to_string(group->replica.port())});
  auto write = std::async(std::launch::async, [&] {
    Batch batch;
    batch.add(Op::incr, "count");
    batch.add(Op::incr, "count");
    return store->run(batch)[1].integer();
  });
  EXPECT_TRUE(eventually([&] { return !group->primary.info("errorstat_READONLY").empty(); }));
  group->fail_over();
  EXPECT_EQ(write.get(), 3);
  EXPECT_EQ(group->replica.command({"GET", "count"}), Texts{"3"});
}

TEST_F(Sentinels, AReplacedPrimaryThatStillTakesWritesIsLeftWithinASecond) {
  // Sentinel can now neither demote it nor disconnect its clients.
  group->primary.command({"ACL", "SETUSER", "default", "-slaveof", "-replicaof", "-client|kill"});
  store->set("where", "old");
  group->fail_over();
  std::this_thread::sleep_for(1s);
  store->set("where", "new");
  EXPECT_EQ(group->primary.info("role"), "master");
  EXPECT_EQ(group->primary.command({"GET", "where"}), Texts{"old"});
  EXPECT_EQ(group->replica.command({"GET", "where"}), Texts{"new"});
}

TEST_F(Sentinels, OneThatIsCutOffFromTheOthersIsNotBelieved) {
  group->sentinels[1].stop();
  group->sentinels[2].stop();
  group->sentinels[0].command({"SENTINEL", "SET", "main", "down-after-milliseconds", "200"});
  EXPECT_TRUE(eventually([&] {
    return message_of<Unavailable>([&] {
             Store::open(group->url() + "?timeout=300ms");
           }).find("too few other Sentinels") != std::string::npos;
  }));
}

TEST_F(Sentinels, AReadOnlyStoreReadsFromAReplicaOrElseThePrimary) {
  store->set("k", "v");
  wait_for_the_replica();
  const auto reader = Store::open(group->url() + "?read_only=true");
  EXPECT_EQ(reader->get("k"), "v");
  EXPECT_EQ(group->primary.info("cmdstat_get"), "");
  EXPECT_THROW(reader->set("k", "w"), StorageError);
  group->replica.stop();
  EXPECT_EQ(reader->get("k"), "v");
}

TEST_F(Sentinels, AReadOnlyStoreCanKeepToThePrimary) {
  store->set("k", "v");
  EXPECT_EQ(Store::open(group->url() + "?read_only=true&use_replicas=false")->get("k"), "v");
  EXPECT_EQ(group->replica.info("cmdstat_get"), "");
  EXPECT_MENTIONS(refusal_of(group->url() + "?use_replicas=true"), "needs read_only");
}

TEST_F(Sentinels, AScanMissesNothingWhenTheServerChanges) {
  for (int i = 0; i < 400; ++i) store->set("k" + std::to_string(i), "v");
  wait_for_the_replica();
  const Texts keys = interrupted_scan(*store, "k*", 200, [&] {
    group->fail_over();
    group->primary.stop();
  });
  EXPECT_EQ(keys.size(), 400U);
}

TEST_F(Sentinels, HaveCredentialsOfTheirOwnAndMistakesAreNamed) {
  const std::string first = "127.0.0.1:" + std::to_string(group->sentinels[0].port());
  const std::string primary = "127.0.0.1:" + std::to_string(group->primary.port());
  EXPECT_MENTIONS(refusal_of("redis://" + first), "is a Sentinel");
  EXPECT_MENTIONS(refusal_of("redis+sentinel://" + primary + "/main"), "is not a Sentinel");
  EXPECT_MENTIONS(refusal_of("redis+sentinel://" + first + "/other"), "no service named 'other'");
  EXPECT_MENTIONS(refusal_of("redis+sentinel://" + first), "names no service");

  group->primary.command({"ACL", "SETUSER", "app", "on", ">data", "~*", "+@all"});
  group->sentinels[0].command({"ACL", "SETUSER", "finder", "on", ">a&b", "+sentinel"});
  group->sentinels[0].command({"ACL", "SETUSER", "default", "resetpass", ">other"});
  const std::string url = "redis+sentinel://app:data@" + first + "/main/2";
  Store::open(url + "?sentinel_user=finder&sentinel_password=a%26b")->set("k", "v");
  EXPECT_MENTIONS(group->primary.info("db2"), "keys=1");
  EXPECT_MENTIONS(refusal_of(url), "sentinel_password");
  EXPECT_MENTIONS(refusal_of(url + "?sentinel_password=secret"), "refused the user or password");
  for (const char* typed : {"?sentinel_password=secret", "?sentinel_password=a&secret",
                            "&sentinel_password=secret", "?tls=on;sentinel_password=secret"}) {
    EXPECT_EQ(refusal_of(url + typed).find("secret"), std::string::npos) << typed;
  }
}

TEST(SentinelsWithTls, AreVerifiedAsTheServersAre) {
  TENURE_REQUIRE_REDIS();
  const ManagedRedis managed;
  const Certificates& files = managed.certificates;
  const RedisServer sentinel(
      {.tcp = true,
       .config = {"sentinel monitor main 127.0.0.1 " + std::to_string(managed.server.port()) + " 1",
                  "tls-replication yes", "tls-auth-clients no",
                  "tls-cert-file " + files.certificate(), "tls-key-file " + files.key(),
                  "tls-ca-cert-file " + files.authority()},
       .tls = true,
       .sentinel = true});
  const std::string url =
      "redis+sentinel://app:PASSWORD@127.0.0.1:" + std::to_string(sentinel.port()) +
      "/main?tls=true";
  EXPECT_EQ(Store::open(url + "&" + managed.trust())->increment("tenure:count"), 1);
  EXPECT_MENTIONS(refusal_of(url), "not trusted");
}

}  // namespace
}  // namespace tenure::test
