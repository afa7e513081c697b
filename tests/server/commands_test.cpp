#include <set>
#include <sstream>
#include <thread>

#include "wire.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST_F(Served, ClientsAndTheProgramShareDataAndTime) {
  EXPECT_EQ(client.call({"set", "k", "v", "EX", "10"}), "+OK");
  EXPECT_EQ(store->get("k"), "v");
  EXPECT_THAT(client.call({"TIME"}),
              HasSubstr(std::to_string(clock->now().time_since_epoch() / 1s)));
  clock->advance(10s);
  EXPECT_EQ(client.call({"DBSIZE"}), ":0");
  EXPECT_EQ(client.call({"GET", "k"}), "$-1");
}

TEST_F(Served, ErrorsQuoteControlCharactersAsEscapes) {
  EXPECT_EQ(client.call({"\x1b[2J", "é\a\xc2\x9b\xff"}),
            R"(-ERR unknown command '\x1b[2J', with args beginning with: 'é\x07\u009b\xff' )");
  EXPECT_EQ(client.call({"EXPIRE", "k", "1", "\x1b[2J"}), R"(-ERR Unsupported option \x1b[2J)");
}

TEST_F(Served, ErrorsLeaveTheConnectionUsable) {
  EXPECT_EQ(client.call({"NO\r\n+OK", "a"}),
            "-ERR unknown command 'NO  +OK', with args beginning with: 'a' ");
  EXPECT_EQ(client.call({"GET"}), "-ERR wrong number of arguments for 'get' command");
  EXPECT_THAT(client.call({"EVAL", "return 1", "0"}), HasSubstr("does not support scripts"));
  EXPECT_THAT(client.call({"SUBSCRIBE", "c"}), HasSubstr("does not support pub/sub"));
  EXPECT_THAT(client.call({"XADD", "s", "*", "a", "b"}), HasSubstr("does not support streams"));
  EXPECT_EQ(client.call({"SELECT", "1"}), "-ERR DB index is out of range");
  EXPECT_THAT(client.call({"TENURE.BATCH", "0", "0", "GET", "0", "9", "k"}),
              HasSubstr("malformed"));
  EXPECT_EQ(client.call({"PING"}), "+PONG");
}

TEST_F(Served, HelloChoosesResp3UntilReset) {
  EXPECT_THAT(client.call({"HELLO", "4"}), StartsWith("-NOPROTO"));
  EXPECT_THAT(client.call({"HELLO", "3", "SETNAME", "me"}), StartsWith("%8"));
  EXPECT_EQ(client.call({"CLIENT", "GETNAME"}), "$2 me");
  client.call({"HSET", "h", "f", "v"});
  client.call({"ZADD", "z", "1.5", "m"});
  EXPECT_EQ(client.call({"HGETALL", "h"}), "%1 $1 f $1 v");
  EXPECT_EQ(client.call({"ZRANGE", "z", "0", "-1", "WITHSCORES"}), "*1 *2 $1 m ,1.5");
  EXPECT_EQ(client.call({"BZPOPMIN", "z", "0"}), "*3 $1 z $1 m ,1.5");
  EXPECT_EQ(client.call({"GET", "none"}), "_");
  EXPECT_EQ(client.call({"CONFIG", "GET", "data*"}), "%1 $9 databases $1 1");
  EXPECT_EQ(client.call({"RESET"}), "+RESET");
  EXPECT_EQ(client.call({"GET", "none"}), "$-1");
}

TEST_F(Served, RandomKeyDrawsFromAllTheLiveKeys) {
  for (int i = 0; i < 2000; ++i) store->set("brief" + std::to_string(i), "v", 1s);
  std::set<std::string> drawn;
  for (int i = 0; i < 500; ++i) drawn.insert(client.call({"RANDOMKEY"}));
  EXPECT_GT(drawn.size(), 300U);  // About 440 are expected.

  store->set("lasting", "v");
  clock->advance(1s);
  for (int i = 0; i < 200; ++i) ASSERT_EQ(client.call({"RANDOMKEY"}), "$7 lasting");
}

TEST_F(Served, KeyspaceCommandsSeeEveryLiveKey) {
  EXPECT_EQ(client.call({"RANDOMKEY"}), "$-1");
  store->set("text", "v");
  EXPECT_EQ(client.call({"RANDOMKEY"}), "$4 text");
  client.call({"SADD", "set", "m"});
  EXPECT_EQ(client.call({"KEYS", "t*"}), "*1 $4 text");
  EXPECT_EQ(client.call({"SCAN", "0", "TYPE", "set"}), "*2 $1 0 *1 $3 set");
  for (int i = 0; i < 2500; ++i) store->set(std::to_string(i), "v");
  EXPECT_EQ(client.call({"DBSIZE"}), ":2502");
  EXPECT_EQ(client.call({"FLUSHALL"}), "+OK");
  EXPECT_EQ(store->stats().keys, 0U);
}

TEST_F(Served, InfoTellsHowFarExpiryIsBehind) {
  // More than the figures are taken from, which DBSIZE must not go by.
  for (int i = 0; i < 50'000; ++i) store->set(std::to_string(i), "v", std::chrono::seconds(1));
  store->set("lasts", "v");
  await_info("expiry_backlog_keys:0\r\nexpiry_lag_ms:0");
  clock->advance(Millis(3500));
  await_info("expiry_backlog_keys:50000\r\nexpiry_lag_ms:2500");
  EXPECT_EQ(client.call({"DBSIZE"}), ":1");
}

TEST_F(Served, ASlowScanFindsEveryLastingKeyWhileOthersComeAndExpire) {
  for (int i = 0; i < 1000; ++i) store->set("lasting" + std::to_string(i), "v");
  std::set<std::string> seen;
  std::string cursor = "0";
  int added = 0;
  do {
    std::istringstream page(client.call({"SCAN", cursor, "COUNT", "50"}));
    std::string word;
    page >> word >> word >> cursor;
    while (page >> word) {
      if (word.starts_with("lasting")) seen.insert(word);
    }
    for (int i = 0; i < 100; ++i) store->set("brief" + std::to_string(added++), "v", 5s);
    clock->advance(1s);
    ASSERT_THAT(client.call({"TENURE.EXPIRE", "1000"}), ::testing::EndsWith(":0"));
    ASSERT_LE(store->stats().keys, 1400U);
  } while (cursor != "0");
  EXPECT_EQ(seen.size(), 1000U);
}

TEST_F(Served, ExecRunsPastErrorsAndNeverWaits) {
  client.send("MULTI\nSET k v\nINCR k\nPING\nBLPOP q 0\nRPUSH q a\nBLPOP q 0\nDBSIZE\nGET k\n");
  EXPECT_EQ(client.reply(), "+OK");
  for (int i = 0; i < 8; ++i) EXPECT_EQ(client.reply(), "+QUEUED");
  EXPECT_FALSE(store->contains("k"));
  EXPECT_EQ(
      client.call({"EXEC"}),
      "*8 +OK -ERR value is not an integer or out of range +PONG *-1 :1 *2 $1 q $1 a :1 $1 v");
}

TEST_F(Served, ARefusedCommandSpoilsTheTransaction) {
  client.call({"MULTI"});
  client.call({"SET", "k", "v"});
  client.call({"GET"});
  EXPECT_THAT(client.call({"EXEC"}), StartsWith("-EXECABORT"));
  EXPECT_EQ(client.call({"GET", "k"}), "$-1");
}

TEST_F(Served, WatchSeesEveryChangeAndNothingElse) {
  const auto commits_after = [&](const std::function<void()>& meanwhile) {
    client.call({"WATCH", "k"});
    meanwhile();
    client.call({"MULTI"});
    return client.call({"EXEC"}) == "*0";
  };
  EXPECT_TRUE(commits_after([&] { store->set("other", "v"); }));
  EXPECT_FALSE(commits_after([&] {
    store->set("k", "v");
    store->erase("k");
  }));
  store->set("k", "v", 1s);
  EXPECT_TRUE(commits_after([&] { store->get("k"); }));
  EXPECT_FALSE(commits_after([&] { clock->advance(1s); }));
  store->set("k", "v", 1s);
  clock->advance(1s);
  EXPECT_TRUE(commits_after([&] { store->expire_step(10); }));
  store->call(Op::hset, "k", "large", std::string(5000, 'x'));
  EXPECT_FALSE(commits_after([&] { store->call(Op::hset, "k", "f", "v"); }));
  EXPECT_FALSE(commits_after([&] { Wire(port).call({"FLUSHALL"}); }));
}

TEST_F(Served, WatchSeesTheSameWritesAsRedisWhenNothingChanges) {
  const auto aborts = [&](const Words& write) {
    client.call({"WATCH", write[1]});
    client.call(write);
    client.call({"MULTI"});
    return client.call({"EXEC"}) == "*-1";
  };
  for (const std::string& filler : {std::string("x"), std::string(5000, 'x')}) {
    client.call({"SET", "text", filler, "PXAT", "9999999999999"});
    client.call({"HSET", "hash", "f", "1", "g", filler});
    client.call({"RPUSH", "list", filler});
    client.call({"SADD", "set", "m", filler});
    client.call({"ZADD", "zset", "1", "m", "2", filler});
    for (const Words& write : std::vector<Words>{{"APPEND", "text", ""},
                                                 {"PEXPIREAT", "text", "9999999999999"},
                                                 {"GETEX", "text", "PXAT", "9999999999999"},
                                                 {"HSET", "hash", "f", "1"},
                                                 {"HINCRBY", "hash", "f", "0"},
                                                 {"LTRIM", "list", "0", "-1"}}) {
      EXPECT_TRUE(aborts(write)) << write[0];
    }
    for (const Words& write : std::vector<Words>{{"HSETNX", "hash", "f", "1"},
                                                 {"PERSIST", "hash"},
                                                 {"SADD", "set", "m"},
                                                 {"ZADD", "zset", "1", "m"},
                                                 {"LTRIM", "none", "0", "-1"},
                                                 {"PEXPIRE", "none", "1000"}}) {
      EXPECT_FALSE(aborts(write)) << write[0];
    }
  }
}

TEST_F(Served, ABadSubcommandSpoilsTheTransaction) {
  for (const Words& bad : std::vector<Words>{{"CLIENT", "SETNAME"},
                                             {"CLIENT", "NONE"},
                                             {"CONFIG", "GET"},
                                             {"COMMAND", "COUNT", "x"}}) {
    client.call({"MULTI"});
    EXPECT_THAT(client.call(bad), StartsWith("-ERR"));
    EXPECT_THAT(client.call({"EXEC"}), StartsWith("-EXECABORT"));
  }
}

TEST_F(Served, TransactionsAreAtomicToTheProgramsOwnThreads) {
  std::atomic<int> added = 0;
  std::jthread rival([&] {
    for (; added < 2000; ++added) store->increment("n");
  });
  int committed = 0;
  for (int i = 0; i < 200; ++i) {
    client.call({"WATCH", "n"});
    const int value = std::stoi(store->get("n").value_or("0"));
    client.call({"MULTI"});
    client.call({"SET", "n", std::to_string(value + 1)});
    if (client.call({"EXEC"}) == "*1 +OK") ++committed;
  }
  rival.join();
  EXPECT_EQ(store->get("n"), std::to_string(added + committed));
}

TEST_F(Served, WaitersAreServedInOrderBeforeThePushersNextCommand) {
  Wire first(port);
  Wire second(port);
  first.send("BLPOP other q 0\nPING\n");
  await_info("blocked_clients:1");
  second.send("BLMOVE q done LEFT LEFT 0\n");
  await_info("blocked_clients:2");
  client.send("RPUSH q a b c\nLRANGE q 0 -1\n");
  EXPECT_EQ(client.reply(), ":3");
  EXPECT_EQ(client.reply(), "*1 $1 c");
  EXPECT_EQ(first.reply(), "*2 $1 q $1 a");
  EXPECT_EQ(first.reply(), "+PONG");
  EXPECT_EQ(second.reply(), "$1 b");
}

TEST_F(Served, TheProgramsOwnWriteWakesAWaiterOfThatType) {
  client.send("BZPOPMAX z 0\n");
  await_info("blocked_clients:1");
  store->call(Op::rpush, "z", "not for it");
  store->erase("z");
  store->call(Op::zadd, "z", 2, "m");
  EXPECT_EQ(client.reply(), "*3 $1 z $1 m $1 2");
}

TEST_F(Served, APopTimesOut) {
  EXPECT_EQ(client.call({"BRPOP", "q", "0.01"}), "*-1");
  EXPECT_EQ(client.call({"BRPOP", "q", "-1"}), "-ERR timeout is negative");
}

TEST_F(Served, AWaiterThatHasLeftTakesNothing) {
  {
    const Wire leaver(port);
    leaver.send("BLPOP q 0\n");
    await_info("blocked_clients:1");
  }
  client.call({"RPUSH", "q", "a"});
  EXPECT_EQ(client.call({"LLEN", "q"}), ":1");
}

}  // namespace
}  // namespace tenure::test
