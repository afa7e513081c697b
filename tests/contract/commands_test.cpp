// The commands that objects are made of, in the forms that they use. Each replies as Redis does.

#include <set>

#include "store_contract.h"

namespace tenure::contract {
namespace {

using namespace std::chrono_literals;

class Commands : public StoreTest {
 protected:
  template <class... Args>
  std::string reply(Op op, const Args&... args) {
    return outcome(*store, op, args...);
  }

  // The items of all the pages of an HSCAN or SSCAN.
  std::set<std::string> scanned(Op op, std::string_view key) {
    std::set<std::string> items;
    std::string cursor = "0";
    do {
      const Replies page = store->call(op, key, cursor, "COUNT", 100);
      if (page[0].items().size() != 2) return {"not a page: " + show(page)};
      cursor = page[0].items()[0].text();
      for (const Reply& item : page[0].items()[1].items()) items.emplace(item.text());
    } while (cursor != "0");
    return items;
  }
};
TENURE_ON_EVERY_CANDIDATE(Commands);

TEST_P(Commands, OnKeys) {
  EXPECT_EQ(reply(Op::set, "a", "v"), "+OK");
  EXPECT_EQ(reply(Op::pexpiretime, "a"), "-1");
  EXPECT_EQ(reply(Op::pexpiretime, "absent"), "-2");
  const int64_t deadline = (store->now() + 1h).time_since_epoch().count();
  EXPECT_EQ(reply(Op::pexpireat, "a", deadline, "NX"), "1");
  EXPECT_EQ(reply(Op::pexpireat, "a", deadline + 1, "NX"), "0");
  EXPECT_EQ(reply(Op::rename, "a", "b"), "+OK");
  EXPECT_EQ(reply(Op::pexpiretime, "b"), std::to_string(deadline));
  EXPECT_EQ(reply(Op::persist, "b"), "1");
  EXPECT_EQ(reply(Op::pttl, "b"), "-1");
  EXPECT_EQ(reply(Op::exists, "a", "b"), "1");
  EXPECT_EQ(reply(Op::unlink, "a", "b"), "1");
  EXPECT_EQ(reply(Op::get, "b"), "nil");
}

TEST_P(Commands, OnHashes) {
  EXPECT_EQ(reply(Op::hset, "h", "a", "one", "b", "2"), "2");
  EXPECT_EQ(reply(Op::hsetnx, "h", "a", "other"), "0");
  EXPECT_EQ(reply(Op::hsetnx, "h", "c", "3"), "1");
  EXPECT_EQ(reply(Op::hincrby, "h", "b", -5), "-3");
  EXPECT_EQ(reply(Op::hmget, "h", "b", "none", "a"), "['-3', nil, 'one']");
  EXPECT_EQ(reply(Op::hexists, "h", "a"), "1");
  EXPECT_EQ(reply(Op::hexists, "h", "none"), "0");
  EXPECT_EQ(reply(Op::hstrlen, "h", "a"), "3");
  EXPECT_EQ(reply(Op::hlen, "h"), "3");
  EXPECT_EQ(reply(Op::hdel, "h", "b", "c", "none"), "2");
  EXPECT_EQ(reply(Op::hget, "h", "b"), "nil");
  EXPECT_EQ(reply(Op::hkeys, "h"), "['a']");
  EXPECT_EQ(reply(Op::hgetall, "h"), "['a', 'one']");
  EXPECT_EQ(reply(Op::hrandfield, "h"), "'a'");
  EXPECT_EQ(reply(Op::hscan, "absent", 0), "['0', []]");
}

TEST_P(Commands, OnLists) {
  EXPECT_EQ(reply(Op::rpush, "l", "b", "a", "b"), "3");
  EXPECT_EQ(reply(Op::lpush, "l", "y", "x"), "5");
  EXPECT_EQ(reply(Op::lpos, "l", "b"), "2");
  EXPECT_EQ(reply(Op::lpos, "l", "b", "COUNT", 0), "[2, 4]");
  EXPECT_EQ(reply(Op::lpos, "l", "none"), "nil");
  EXPECT_EQ(reply(Op::lrem, "l", -1, "b"), "1");
  EXPECT_EQ(reply(Op::linsert, "l", "BEFORE", "a", "c"), "5");
  EXPECT_EQ(reply(Op::lset, "l", -1, "d"), "+OK");
  EXPECT_EQ(reply(Op::lmove, "l", "l", "LEFT", "RIGHT"), "'x'");
  EXPECT_EQ(reply(Op::lrange, "l", 0, 100), "['y', 'b', 'c', 'd', 'x']");
  EXPECT_EQ(reply(Op::lmove, "l", "other", "RIGHT", "LEFT"), "'x'");
  EXPECT_EQ(reply(Op::lindex, "other", -1), "'x'");
  EXPECT_EQ(reply(Op::lindex, "other", 1), "nil");
  EXPECT_EQ(reply(Op::lpop, "l"), "'y'");
  EXPECT_EQ(reply(Op::rpop, "l"), "'d'");
  EXPECT_EQ(reply(Op::llen, "l"), "2");
}

TEST_P(Commands, OnSets) {
  EXPECT_EQ(reply(Op::sadd, "s", "a", "b", "a"), "2");
  EXPECT_EQ(reply(Op::scard, "s"), "2");
  EXPECT_EQ(reply(Op::srem, "s", "b", "none"), "1");
  EXPECT_EQ(reply(Op::sismember, "s", "a"), "1");
  EXPECT_EQ(reply(Op::smismember, "s", "b", "a"), "[0, 1]");
  EXPECT_EQ(reply(Op::smembers, "s"), "['a']");
  EXPECT_EQ(reply(Op::srandmember, "s", 5), "['a']");
  EXPECT_EQ(reply(Op::spop, "s"), "'a'");
  EXPECT_EQ(reply(Op::spop, "s"), "nil");
  EXPECT_EQ(reply(Op::sadd, "s", "c"), "1");
  EXPECT_EQ(reply(Op::spop, "s", 5), "['c']");
}

TEST_P(Commands, OnSortedSets) {
  EXPECT_EQ(reply(Op::zadd, "z", -5, "a", 0, "b", 1'800'000'000'001, "c"), "3");
  EXPECT_EQ(reply(Op::zadd, "z", 7, "b"), "0");
  EXPECT_EQ(reply(Op::zscore, "z", "c"), "'1800000000001'");
  EXPECT_EQ(reply(Op::zcount, "z", "-inf", 7), "2");
  EXPECT_EQ(reply(Op::zrangebyscore, "z", "-inf", "(7"), "['a']");
  EXPECT_EQ(reply(Op::zrangebyscore, "z", 0, "+inf", "WITHSCORES", "LIMIT", 0, 1), "['b', '7']");
  EXPECT_EQ(reply(Op::zrem, "z", "a", "none"), "1");
  EXPECT_EQ(reply(Op::zscore, "z", "a"), "nil");
}

TEST_P(Commands, ThatScanACollectionFindAllOfIt) {
  std::vector<std::string> items(2000);
  for (size_t i = 0; i < items.size(); ++i) items[i] = "item" + std::to_string(i);
  store->call(Op::hset, "h", items);
  store->call(Op::sadd, "s", items);
  const std::set<std::string> all(items.begin(), items.end());
  EXPECT_EQ(scanned(Op::hscan, "h"), all);
  EXPECT_EQ(scanned(Op::sscan, "s"), all);
}

}  // namespace
}  // namespace tenure::contract
