#include <thread>

#include "redis/server_test.h"
#include "support/interrupted_scan.h"
#include "support/loopback.h"

namespace tenure::test {
namespace {

class Connections : public ServerTest {
 protected:
  std::string url_with(const std::string& credentials) const {
    return "redis://" + credentials + "@127.0.0.1:" + std::to_string(server->port());
  }
  std::string unix_url() const { return "redis+unix:" + server->socket_path(); }
};

TEST_F(Connections, AClosedIdleConnectionGoesUnnoticed) {
  for (const auto& each : {store, Store::open(unix_url())}) {
    each->erase("count");
    server->command({"CLIENT", "KILL", "TYPE", "normal"});
    EXPECT_EQ(each->increment("count"), 1);
    server->command({"CLIENT", "KILL", "TYPE", "normal"});
    EXPECT_EQ(each->get("count"), "1");
  }
}

TEST_F(Connections, ARestartBetweenCallsGoesUnnoticed) {
  const auto local = Store::open(unix_url());
  EXPECT_EQ(guarded_increment(*store, "count"), 1);
  server->restart();
  EXPECT_EQ(guarded_increment(*store, "count"), 2);
  EXPECT_EQ(guarded_increment(*local, "count"), 3);
}

TEST_F(Connections, AScanMissesNothingAcrossARestart) {
  for (int i = 0; i < 400; ++i) store->set("k" + std::to_string(i), "v");
  const auto keys = interrupted_scan(*store, "k*", 200, [&] { server->restart(); });
  EXPECT_EQ(keys.size(), 400U);
}

TEST_F(Connections, ACallWaitsForAServerThatIsLoading) {
  server->command({"DEBUG", "POPULATE", "300", "key", "1024"});
  configure("rdbcompression", "no");
  configure("key-load-delay", "1000");
  configure("loading-process-events-interval-bytes", "1024");
  std::atomic<bool> reloaded = false;
  const std::jthread reloader([&] {
    server->command({"DEBUG", "RELOAD"});
    reloaded = true;
  });
  ASSERT_TRUE(eventually([&] { return reloaded || server->info("loading") == "1"; }));
  EXPECT_EQ(store->increment("count"), 1);
}

TEST_F(Connections, AStoppedServerIsUnavailableUntilItIsBack) {
  server->stop();
  EXPECT_ERROR(store->increment("count"), Unavailable,
               "127.0.0.1:" + std::to_string(server->port()));
  EXPECT_THROW(Store::open(unix_url()), Unavailable);
  server->start();
  EXPECT_EQ(store->increment("count"), 1);
}

TEST_F(Connections, FlushedScriptsAreLoadedAgainAndRunOnce) {
  server->command({"SCRIPT", "FLUSH"});
  EXPECT_EQ(guarded_increment(*store, "count"), 1);
  EXPECT_EQ(guarded_increment(*store, "count"), 2);
  EXPECT_EQ(server->info("errorstat_NOSCRIPT"), "count=1");
}

TEST_F(Connections, AreReused) {
  const int before = std::stoi(server->info("total_connections_received"));
  for (int i = 0; i < 50; ++i) store->increment("count");
  EXPECT_EQ(std::stoi(server->info("total_connections_received")), before + 1);  // For INFO.
}

TEST_F(Connections, AForkedChildUsesItsOwn) {
  const auto count_up = [&](const std::string& key, int64_t step) {
    for (int64_t i = 1; i <= 300; ++i) {
      if (store->increment(key, step) != i * step) return 1;
    }
    return 0;
  };
  Process child([&] { return count_up("child", -1); });
  EXPECT_EQ(count_up("parent", 1), 0);
  EXPECT_EQ(child.wait().status, 0);
  EXPECT_EQ(store->get("child"), "-300");
}

TEST_F(Connections, ChooseTheirDatabase) {
  Store::open(server->url() + "/3")->set("k", "three");
  EXPECT_EQ(store->get("k"), std::nullopt);
  EXPECT_EQ(Store::open(unix_url() + "?db=3")->get("k"), "three");
  EXPECT_MENTIONS(refusal_of(server->url() + "/99"), "no database 99");
  EXPECT_MENTIONS(refusal_of(server->url() + "/three"), "database number");
}

TEST_F(Connections, TakeIpv6AddressesAndRefuseMalformedListsOfHosts) {
  const std::string host = "[::ffff:127.0.0.1]:" + std::to_string(server->port());
  EXPECT_EQ(Store::open("redis://" + host + "/1")->increment("count"), 1);
  EXPECT_MENTIONS(refusal_of("redis://" + host + ","), "no host");
  EXPECT_MENTIONS(refusal_of("rediss://" + host + ",[::1]:0"), "port");
  EXPECT_MENTIONS(refusal_of("redis+sentinel://" + host + ",::1/main"), "malformed");
}

TEST_F(Connections, LogInWithAPassword) {
  configure("requirepass", "p@ss/w:rd #1%");
  const std::string password = "p%40ss%2Fw:rd%20%231%25";
  EXPECT_EQ(Store::open(url_with(":" + password))->increment("count"), 1);
  EXPECT_EQ(Store::open("redis+unix://:" + password + "@" + server->socket_path())->get("count"),
            "1");
  EXPECT_MENTIONS(refusal_of(server->url()), "needs a password");
  const std::string message = refusal_of(url_with(":secret"));
  EXPECT_MENTIONS(message, "refused the user or password");
  EXPECT_EQ(message.find("secret"), std::string::npos);
}

TEST_F(Connections, LogInAsAUserWithFewRights) {
  server->command(
      {"ACL", "SETUSER", "app", "on", ">secret", "~never*", "~mine:*", "+@all", "-@admin"});
  const auto limited = Store::open(url_with("app:secret"));
  limited->require_no_eviction();
  EXPECT_EQ(guarded_increment(*limited, "mine:count"), 1);
  EXPECT_THROW(limited->increment("theirs"), InvalidArgument);
  EXPECT_THROW(guarded_increment(*limited, "theirs"), InvalidArgument);
  EXPECT_FALSE(store->contains("theirs"));
}

TEST_F(Connections, AClusterWithNoSlotsIsUnavailable) {
  const std::string bus_port = std::to_string(Listener().port());
  const RedisServer node({.config = {"cluster-enabled yes", "cluster-port " + bus_port}});
  EXPECT_ERROR(Store::open(node.url()), Unavailable, "Cluster's slots");
}

}  // namespace
}  // namespace tenure::test
