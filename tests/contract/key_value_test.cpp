#include <thread>

#include "store_contract.h"

namespace tenure::contract {
namespace {

using namespace std::chrono_literals;

using KeyValue = StoreTest;
TENURE_ON_EVERY_CANDIDATE(KeyValue);

TEST_P(KeyValue, SetsGetsAndErases) {
  EXPECT_EQ(store->get("k"), std::nullopt);
  store->set("k", "one");
  store->set("k", "two");
  EXPECT_EQ(store->get("k"), "two");
  EXPECT_TRUE(store->contains("k"));
  EXPECT_TRUE(store->erase("k"));
  EXPECT_FALSE(store->erase("k"));
  EXPECT_FALSE(store->contains("k"));
}

TEST_P(KeyValue, AnyBytesAreKeysAndValues) {
  std::string every_byte;
  for (int byte = 0; byte < 256; ++byte) every_byte += static_cast<char>(byte);
  const std::vector<std::string> texts{"",    every_byte,        "\r\n+OK\r\n",
                                       ":12", "']] return 1 --", std::string(3'000'000, 'x')};
  for (const std::string& text : texts) {
    store->set(text, text);
    EXPECT_TRUE(store->get(text) == text);
    Batch batch;
    batch.guard(expect::equals(text), Op::get, text);
    batch.add(Op::getdel, text);
    const Replies replies = store->run(batch);
    ASSERT_EQ(replies.size(), 1U);
    EXPECT_EQ(replies[0].kind(), Reply::Kind::text);
    EXPECT_TRUE(replies[0].text() == text);
  }
}

TEST_P(KeyValue, FailuresAreThrownByKind) {
  store->call(Op::rpush, "list", "a");
  store->set("text", "a");
  EXPECT_THROW(store->get("list"), TypeError);
  EXPECT_EQ(message_of<InvalidArgument>([&] { store->increment("text"); }),
            "INCRBY 'text': ERR value is not an integer or out of range");
}

TEST_P(KeyValue, ACollectionGoesWithItsLastElement) {
  store->call(Op::rpush, "list", "a");
  store->call(Op::hset, "hash", "a", "1");
  store->call(Op::sadd, "set", "a");
  store->call(Op::zadd, "sorted", 1, "a");
  EXPECT_EQ(store->stats().keys, 4U);
  store->call(Op::lpop, "list");
  store->call(Op::hdel, "hash", "a");
  store->call(Op::srem, "set", "a");
  store->call(Op::zpopmin, "sorted");
  EXPECT_EQ(store->stats().keys, 0U);
}

TEST_P(KeyValue, ReopeningKeepsEveryTypeAndDeadline) {
  store->set("text", "a", 1h);
  store->call(Op::rpush, "list", "a", "b");
  store->call(Op::hset, "hash", "a", "1");
  store->call(Op::sadd, "set", "a");
  store->call(Op::zadd, "sorted", "1.5", "a");
  Batch read;
  read.add(Op::get, "text");
  read.add(Op::pexpiretime, "text");
  read.add(Op::lrange, "list", 0, -1);
  read.add(Op::hgetall, "hash");
  read.add(Op::smembers, "set");
  read.add(Op::zrange, "sorted", 0, -1, "WITHSCORES");
  const std::string before = outcome(*store, read);
  if (!reopen(Access::read_write)) GTEST_SKIP() << "the store cannot be reopened";
  EXPECT_EQ(outcome(*store, read), before);
}

TEST_P(KeyValue, AReadOnlyStoreReadsAndRefusesWrites) {
  store->set("k", "v");
  store->set("brief", "v", 1min);
  if (!reopen(Access::read_only)) GTEST_SKIP() << "the store cannot be reopened read-only";
  EXPECT_TRUE(store->settings().read_only);
  EXPECT_THROW(store->set("k", "w"), StorageError);
  EXPECT_THROW(store->erase("k"), StorageError);
  Batch refused_anyway;
  refused_anyway.guard(expect::absent(), Op::get, "k");
  refused_anyway.add(Op::del, "k");
  EXPECT_THROW(store->run(refused_anyway), StorageError);
  EXPECT_EQ(store->get("k"), "v");
  advance(2min);
  EXPECT_FALSE(store->contains("brief"));
  EXPECT_EQ(store->expire_step(10), ExpiryStep{});
}

TEST_P(KeyValue, ConcurrentIncrementsAllCount) {
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 250; ++i) store->increment("count");
    });
  }
  threads.clear();
  EXPECT_EQ(store->get("count"), "1000");
}

TEST_P(KeyValue, IntegerArgumentsKeepTheirValue) {
  store->call(Op::mset, "largest", UINT64_MAX, "smallest", INT64_MIN);
  EXPECT_EQ(store->get("largest"), "18446744073709551615");
  EXPECT_EQ(store->get("smallest"), "-9223372036854775808");
  EXPECT_THROW(store->call(Op::incrby, "count", UINT64_MAX), InvalidArgument);
}

TEST_P(KeyValue, FindsAndCountsOneBitAnywhereInALongString) {
  constexpr int64_t bits = 320;
  for (const int64_t bit : {0, 1}) {
    for (int64_t place = 0; place < bits; place += 7) {
      store->set("bits", std::string(bits / 8, bit == 1 ? '\0' : '\xFF'));
      store->call(Op::setbit, "bits", place, bit);
      EXPECT_EQ(store->call(Op::bitpos, "bits", bit)[0].integer(), place);
      const int64_t inside = place >= 3 && place < bits - 5 ? 1 : 0;
      EXPECT_EQ(store->call(Op::bitcount, "bits", 3, -6, "BIT")[0].integer(),
                bit == 1 ? inside : bits - 8 - inside);
    }
  }
}

TEST_P(KeyValue, NothingIsEvictedByDefault) { EXPECT_NO_THROW(store->require_no_eviction()); }

}  // namespace
}  // namespace tenure::contract
