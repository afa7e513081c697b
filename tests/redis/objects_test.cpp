// What becomes of objects when the server or the way to it misbehaves.

#include <tenure/tenure.h>

#include "redis/proxy.h"
#include "redis/server_test.h"
#include "support/backend.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

class RedisObjects : public ServerTest {
 protected:
  Domain open() const { return Domain::open(server->url() + "?active_expiry=off", "shop"); }
  size_t count_contents() const { return keys_of(*store, "tenure:*:raw:*").size(); }

  Value tree = from_json("[[1], [2]]");
};

TEST_F(RedisObjects, AnIncrementPushOrPopWhoseReplyIsLostHappensOnce) {
  Proxy proxy(server->port());
  const Namespace ns =
      Domain::open(proxy.url() + "?active_expiry=off", "shop").ensure_namespace("main");
  ns.set("list", Array{1, 2, 3});
  const List list = ns.list("list");
  const std::vector<std::function<void()>> writes{
      [&] { ns.increment("count"); }, [&] { list.push_back(4); }, [&] { list.pop_front(); }};
  for (const auto& write : writes) {
    write();  // From now on it is one request.
    proxy.spoil_next(Proxy::Fault::drop_reply);
    EXPECT_THROW(write(), OutcomeUnknown);
  }
  EXPECT_EQ(ns.get("count"), Value(2));
  EXPECT_EQ(list.size(), 3U);
  EXPECT_EQ(list.pop_front(), Value(3));
}

TEST_F(RedisObjects, WithFullMemoryGrowthFailsWholeAndEraseUnlockAndGcWork) {
  const Domain domain = open();
  const Namespace ns = domain.ensure_namespace("main");
  ns.set("erased", tree);
  ns.set("expiring", tree, Policy::ttl(1min));
  store->call(Op::rpush, "tenure:{shop:main}:raw:orphan", "1");
  server->advance(2min);
  Lock lock = ns.lock("job");
  configure("maxmemory", "1");
  const auto before = keys_of(*store);
  EXPECT_THROW(ns.set("new", tree), LimitExceeded);
  EXPECT_THROW(ns.list("erased").push_back(tree), LimitExceeded);
  EXPECT_EQ(keys_of(*store), before);
  EXPECT_TRUE(ns.erase("erased"));
  EXPECT_TRUE(lock.unlock());
  domain.run_gc();
  EXPECT_EQ(count_contents(), 0U);
  EXPECT_TRUE(domain.check().empty());
}

TEST_F(RedisObjects, NoDomainOpensOnAServerThatMayEvict) {
  configure("maxmemory", "1gb");
  configure("maxmemory-policy", "volatile-lru");
  EXPECT_ERROR(open(), InvalidArgument, "maxmemory-policy to noeviction");
  EXPECT_TRUE(keys_of(*store).empty());
}

TEST_F(RedisObjects, LifetimesAreRightWhenTheClientsClockIsAnHourOff) {
  for (const std::string offset : {"60", "-60"}) {
    const ProcessResult client = run({TENURE_LIFETIME_CLIENT, server->url(), offset});
    ASSERT_EQ(client.status, 0) << client.err;
    EXPECT_EQ(client.out, offset + " 10 10 10");
    const Domain domain = open();
    server->advance(8min);
    EXPECT_EQ(domain.get_namespace("main").size(), 3U);
    server->advance(11min);
    EXPECT_EQ(domain.get_namespace("main").size(), 0U);
    domain.run_gc();
    EXPECT_EQ(count_contents(), 0U);
  }
}

TEST_F(RedisObjects, ALaterClientReclaimsTheTreesOfOneThatWasKilled) {
  Process only([&] {
    const Namespace ns = open().ensure_namespace("main");
    for (const char* name : {"a", "b"}) ns.set(name, tree, Policy::ttl(1min));
    return raise(SIGKILL);
  });
  ASSERT_EQ(only.wait().status, 128 + SIGKILL);
  server->advance(2min);
  ASSERT_GT(count_contents(), 0U);
  const Domain domain = Domain::open(server->url(), "shop");
  EXPECT_FALSE(domain.get_namespace("main").contains("a"));
  EXPECT_TRUE(eventually([&] { return count_contents() == 0; }));
  EXPECT_TRUE(domain.check().empty());
}

TEST_F(RedisObjects, AreReadFromAReplica) {
  configure("repl-diskless-sync", "no");
  open().ensure_namespace("main").set("tree", tree, Policy::sliding(10min));
  const RedisServer replica({.config = {"replicaof 127.0.0.1 " + std::to_string(server->port())}});
  ASSERT_TRUE(eventually([&] { return replica.info("master_link_status") == "up"; }));
  const Namespace ns =
      Domain::open(replica.url() + "?read_only=true", "shop").get_namespace("main");
  EXPECT_EQ(ns.list("tree").list(1).size(), 1U);
  EXPECT_THROW(ns.erase("tree"), StorageError);
}

TEST(WideReads, WorkWhereTheServerRefusesATransaction) {
  TENURE_REQUIRE_REDIS();
  using Words = std::vector<std::string>;
  Array keys;
  for (int key = 0; key < 20; ++key) keys.push_back(key);
  for (const Words& refusal : {Words{"PING"},
                               {"ACL", "SETUSER", "default", "-multi"},
                               {"ACL", "SETUSER", "default", "-exec"},
                               {"CONFIG", "SET", "maxmemory", "1"}}) {
    const RedisServer server;
    const Namespace own = Domain::open(server.url(), "shop").ensure_namespace("main");
    own.set("d", Map{{7, "seven"}});
    const Dict dict = own.dict("d");
    server.command(refusal);
    for (int i = 0; i < 2; ++i) EXPECT_EQ(dict.get_many(keys)[7], "seven");
    EXPECT_EQ(dict.size(), 1U);
  }
}

}  // namespace
}  // namespace tenure::test
