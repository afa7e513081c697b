#include "store_contract.h"

namespace tenure::contract {
namespace {

using Texts = std::vector<std::string>;

// "0", "1"... Each is also a valid score.
Texts numbers(size_t count) {
  Texts texts;
  for (size_t i = 0; i < count; ++i) texts.push_back(std::to_string(i));
  return texts;
}

class LargeBatches : public StoreTest {
 protected:
  // The guard keeps a store from running the command as a lone one.
  template <class... Args>
  std::string guarded(Op op, const Args&... args) {
    Batch batch;
    batch.guard(expect::absent(), Op::get, "never set");
    batch.add(op, args...);
    return outcome(*store, batch);
  }

  void expect_exact_results(size_t count) {
    const Texts texts = numbers(count);
    const Texts pairs = numbers(2 * count);
    const std::string all = std::to_string(count);
    const std::string half = std::to_string((count + 1) / 2);
    EXPECT_EQ(guarded(Op::rpush, "list", texts), all);
    EXPECT_EQ(guarded(Op::lindex, "list", -1), "'" + texts.back() + "'");
    EXPECT_EQ(guarded(Op::lpush, "list", texts), std::to_string(2 * count));
    EXPECT_EQ(guarded(Op::lindex, "list", 0), "'" + texts.back() + "'");
    EXPECT_EQ(guarded(Op::sadd, "set", texts, "0"), all);
    EXPECT_EQ(guarded(Op::srem, "set", texts), all);
    EXPECT_EQ(guarded(Op::hset, "hash", pairs), all);
    EXPECT_TRUE(guarded(Op::hmget, "hash", texts) == outcome(*store, Op::hmget, "hash", texts));
    EXPECT_EQ(guarded(Op::hdel, "hash", texts), half);
    EXPECT_EQ(guarded(Op::zadd, "sorted", "nx", "CH", pairs), all);
    EXPECT_EQ(guarded(Op::zrem, "sorted", pairs), all);
    EXPECT_EQ(guarded(Op::mset, pairs), "+OK");
    EXPECT_TRUE(guarded(Op::mget, texts) == outcome(*store, Op::mget, texts));
    EXPECT_EQ(guarded(Op::exists, texts), half);
    EXPECT_EQ(guarded(Op::del, pairs, "list", "hash"), std::to_string(count + 2));
  }
};
TENURE_ON_EVERY_CANDIDATE(LargeBatches);

TEST_P(LargeBatches, CommandsWithThousandsOfArgumentsAreExact) {
  for (const size_t count : {4001, 6999, 7000, 8001}) expect_exact_results(count);
}

TEST_P(LargeBatches, CommandsWith100000ElementsAreExact) { expect_exact_results(100'000); }

TEST_P(LargeBatches, ALongCommandWithAFaultAtItsEndWritesNothing) {
  const Texts pairs = numbers(20'000);
  EXPECT_EQ(guarded(Op::hset, "k", pairs, "odd"),
            "-ERR wrong number of arguments for 'hset' command");
  EXPECT_EQ(guarded(Op::mset, pairs, "odd"), "-ERR wrong number of arguments for 'mset' command");
  EXPECT_EQ(guarded(Op::zadd, "k", pairs, "1"), "-ERR syntax error");
  EXPECT_EQ(guarded(Op::zadd, "k", pairs, "high", "a"), "-ERR value is not a valid float");
  EXPECT_EQ(guarded(Op::zadd, "k", "INCR", pairs),
            "-ERR INCR option supports a single increment-element pair");
  EXPECT_EQ(store->stats().keys, 0U);
  store->set("k", "v");
  EXPECT_TRUE(guarded(Op::sadd, "k", pairs).starts_with("-WRONGTYPE"));
}

TEST_P(LargeBatches, TwentyThousandGuardsAndCommandsRunAsOne) {
  const Texts keys = numbers(20'000);
  Batch batch;
  for (const std::string& key : keys) {
    batch.guard(expect::absent(), Op::get, key);
    batch.add(Op::incrby, key, key);
  }
  store->set(keys.back(), "taken");
  EXPECT_EQ(outcome(*store, batch), "guard 19999 found 'taken'");
  store->erase(keys.back());
  const Replies replies = store->run(batch);
  ASSERT_EQ(replies.size(), keys.size());
  for (size_t i = 0; i < keys.size(); ++i) ASSERT_EQ(show(replies[i]), keys[i]);
}

}  // namespace
}  // namespace tenure::contract
