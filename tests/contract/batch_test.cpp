#include <limits>
#include <thread>

#include "store_contract.h"

namespace tenure::contract {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view wrong_type =
    "-WRONGTYPE Operation against a key holding the wrong kind of value";

class Batches : public StoreTest {
 protected:
  template <class... Args>
  bool passes(Expectation expected, Op op, const Args&... args) {
    Batch guarded;
    guarded.guard(expected, op, args...);
    Replies replies;
    store->execute(guarded, replies);
    return !replies.refused();
  }

  Batch batch;
};
TENURE_ON_EVERY_CANDIDATE(Batches);

TEST_P(Batches, AnEmptyBatchHasNoReplies) { EXPECT_EQ(outcome(*store, batch), ""); }

TEST_P(Batches, CommandsSeeEarlierOnesAndGiveEveryKindOfReply) {
  batch.add(Op::set, "k", "v");
  batch.add(Op::get, "absent");
  batch.add(Op::mget, "absent", "k", "absent");
  batch.add(Op::lrange, "absent", 0, -1);
  batch.add(Op::sadd, "set", "a");
  batch.add(Op::sscan, "set", 0);
  batch.add(Op::lpop, "absent", 2);
  EXPECT_EQ(outcome(*store, batch), "+OK; nil; [nil, 'v', nil]; []; 1; ['0', ['a']]; nil");
}

TEST_P(Batches, TheFirstFailedGuardStopsEverythingAndTellsWhatItFound) {
  store->set("k", "v");
  batch.guard(expect::present(), Op::get, "k");
  batch.guard(expect::equals("w"), Op::get, "k");
  batch.guard(expect::present(), Op::get, "absent");
  batch.add(Op::del, "k");
  EXPECT_EQ(outcome(*store, batch), "guard 1 found 'v'");
  EXPECT_TRUE(store->contains("k"));
}

TEST_P(Batches, GuardsOnFieldsOfOneHashAreTestedEachInTurn) {
  store->call(Op::hset, "h", "a", "1", "b", "2");
  const auto outcome_with = [&](Expectation middle, std::string_view key = "h") {
    batch.clear();
    batch.guard(expect::absent(), Op::hget, "other", "a");
    batch.guard(expect::absent(), Op::hget, key, "none");
    batch.guard(expect::present(), Op::hget, key, "a");
    batch.guard(middle, Op::hget, key, "b");
    batch.guard(expect::equals_or_absent("1"), Op::hget, key, "none");
    batch.guard(expect::equals("1"), Op::hget, key, "a");
    batch.add(Op::hlen, key);
    return outcome(*store, batch);
  };
  EXPECT_EQ(outcome_with(expect::equals("2")), "2");
  EXPECT_EQ(outcome_with(expect::lacks_prefix("1")), "2");
  EXPECT_EQ(outcome_with(expect::equals("1")), "guard 3 found '2'");
  EXPECT_EQ(outcome_with(expect::absent()), "guard 3 found '2'");
  EXPECT_EQ(outcome_with(expect::at_most("5")), "guard 3 found '2'");
  EXPECT_EQ(outcome_with(expect::present(), "absent"), "guard 2 found nil");
  store->set("text", "v");
  EXPECT_EQ(outcome_with(expect::present(), "text"), "guard 1 found " + std::string(wrong_type));
}

TEST_P(Batches, ManyReadsEndAtTheFirstThatFails) {
  store->set("k", "v");
  std::string answers;
  for (int i = 0; i < 20; ++i) {
    batch.add(Op::get, "k");
    answers += "'v'; ";
  }
  batch.add(Op::strlen, "k");
  EXPECT_EQ(outcome(*store, batch), answers + "1");
  batch.add(Op::llen, "k");
  batch.add(Op::get, "k");
  EXPECT_EQ(outcome(*store, batch), answers + "1; " + std::string(wrong_type));
}

TEST_P(Batches, GuardsTestText) {
  store->set("k", "abc");
  EXPECT_TRUE(passes(expect::equals("abc"), Op::get, "k"));
  EXPECT_TRUE(passes(expect::equals("string"), Op::type, "k"));
  EXPECT_FALSE(passes(expect::equals_or_absent("ab"), Op::get, "k"));
  EXPECT_FALSE(passes(expect::absent(), Op::get, "k"));
  EXPECT_TRUE(passes(expect::lacks_prefix("abcd"), Op::get, "k"));
  EXPECT_TRUE(passes(expect::lacks_prefix("."), Op::get, "k"));
  EXPECT_FALSE(passes(expect::lacks_prefix("ab"), Op::get, "k"));
  EXPECT_FALSE(passes(expect::lacks_prefix(""), Op::get, "k"));
}

TEST_P(Batches, GuardsTestAbsence) {
  EXPECT_TRUE(passes(expect::absent(), Op::get, "k"));
  EXPECT_TRUE(passes(expect::equals_or_absent("a"), Op::get, "k"));
  EXPECT_TRUE(passes(expect::lacks_prefix(""), Op::get, "k"));
  EXPECT_FALSE(passes(expect::equals(""), Op::get, "k"));
  EXPECT_FALSE(passes(expect::present(), Op::get, "k"));
  EXPECT_FALSE(passes(expect::at_most("5"), Op::get, "k"));
}

TEST_P(Batches, GuardsTestIntegers) {
  store->call(Op::rpush, "list", "1", "2");
  EXPECT_TRUE(passes(expect::equals("2"), Op::llen, "list"));
  EXPECT_FALSE(passes(expect::equals("02"), Op::llen, "list"));
  EXPECT_TRUE(passes(expect::at_most("2"), Op::llen, "list"));
  EXPECT_FALSE(passes(expect::at_most("1"), Op::llen, "list"));
  EXPECT_FALSE(passes(expect::at_most("many"), Op::llen, "list"));
  EXPECT_FALSE(passes(expect::at_most("5"), Op::lindex, "list", 0));
}

TEST_P(Batches, AnErrorOrAnArrayPassesNoGuard) {
  store->call(Op::rpush, "list", "a");
  EXPECT_FALSE(passes(expect::present(), Op::lrange, "list", 0, -1));
  batch.guard(expect::lacks_prefix("x"), Op::get, "list");
  EXPECT_EQ(outcome(*store, batch), "guard 0 found " + std::string(wrong_type));
  EXPECT_THROW(store->run(batch), TypeError);
}

TEST_P(Batches, AGuardMayNotWrite) {
  store->set("k", "v");
  batch.guard(expect::present(), Op::getdel, "k");
  EXPECT_THROW(store->run(batch), InvalidArgument);
  EXPECT_TRUE(store->contains("k"));
}

TEST_P(Batches, AFailedCommandEndsTheBatchAndKeepsWhatWentBefore) {
  batch.add(Op::set, "before", "v");
  batch.add(Op::rpush, "before", "a");
  batch.add(Op::set, "after", "v");
  EXPECT_EQ(outcome(*store, batch), "+OK; " + std::string(wrong_type));
  EXPECT_EQ(all_keys(), std::vector<std::string>{"before"});
}

TEST_P(Batches, AWrongNumberOfArgumentsIsAnErrorReply) {
  const std::string error = "-ERR wrong number of arguments for 'get' command";
  EXPECT_EQ(outcome(*store, Op::get), error);
  batch.add(Op::set, "k", "v");
  batch.add(Op::get, "k", "extra");
  batch.add(Op::del, "k");
  EXPECT_EQ(outcome(*store, batch), "+OK; " + error);
  batch.guard(expect::absent(), Op::get);
  EXPECT_EQ(outcome(*store, batch), "guard 0 found " + error);
}

TEST_P(Batches, CountersAreExactOverAll64Bits) {
  constexpr int64_t most = std::numeric_limits<int64_t>::max();
  constexpr int64_t two_to_53 = int64_t{1} << 53U;
  for (const int64_t target : {int64_t{100'000'000'000'001}, two_to_53 - 1, two_to_53,
                               two_to_53 + 1, -two_to_53 - 1, most, -most}) {
    batch.clear();
    batch.add(Op::del, "up", "down", "hash");
    batch.add(Op::incrby, "up", target);
    batch.add(Op::decrby, "down", -target);
    batch.add(Op::hincrby, "hash", "field", target);
    const Replies replies = store->run(batch);
    for (size_t i = 1; i <= 3; ++i) EXPECT_EQ(replies[i].integer(), target);
  }
  batch.clear();
  batch.add(Op::decr, "up");
  batch.add(Op::decr, "up");
  EXPECT_EQ(outcome(*store, batch),
            "-9223372036854775808; -ERR increment or decrement would overflow");
}

TEST_P(Batches, RelativeTimesShareOneNow) {
  const TimePoint before = store->now();
  batch.add(Op::set, "first", NowPlus{});
  for (int i = 0; i < 5000; ++i) batch.add(Op::incr, "busy");
  batch.add(Op::hset, "last", "earlier", NowPlus{-5ms}, "later", NowPlus{1h});
  batch.add(Op::pexpireat, "last", NowPlus{1h});
  store->run(batch);
  const int64_t now = std::stoll(store->get("first").value_or(""));
  EXPECT_GE(TimePoint(Millis(now)), before);
  EXPECT_LE(TimePoint(Millis(now)), store->now());
  EXPECT_EQ(store->call(Op::hget, "last", "earlier")[0].text(), std::to_string(now - 5));
  EXPECT_EQ(store->call(Op::hget, "last", "later")[0].text(), std::to_string(now + 3'600'000));
  EXPECT_EQ(store->call(Op::pexpiretime, "last")[0].integer(), now + 3'600'000);
}

TEST_P(Batches, NoThreadSeesHalfOfOne) {
  store->call(Op::mset, "from", 0, "to", 0);
  batch.add(Op::decr, "from");
  batch.add(Op::incr, "to");
  const std::jthread mover([&](const std::stop_token& stop) {
    for (int i = 0; i < 20'000 && !stop.stop_requested(); ++i) store->run(batch);
  });
  Batch read;
  read.add(Op::incrby, "from", 0);
  read.add(Op::incrby, "to", 0);
  for (int i = 0; i < 500; ++i) {
    const Replies replies = store->run(read);
    ASSERT_EQ(replies[0].integer() + replies[1].integer(), 0);
  }
}

TEST_P(Batches, TwoThatGuardOnEachOthersKeyNeverBothPass) {
  const auto compete = [&](std::string_view own, std::string_view other) {
    Batch enter;
    enter.guard(expect::absent(), Op::get, other);
    enter.add(Op::set, own, "inside");
    for (int i = 0; i < 2000; ++i) {
      if (store->run(enter).refused()) continue;
      ASSERT_FALSE(store->contains(other));
      store->call(Op::del, own);
    }
  };
  const std::jthread rival(compete, "left", "right");
  compete("right", "left");
}

}  // namespace
}  // namespace tenure::contract
