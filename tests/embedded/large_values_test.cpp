#include <set>

#include "embedded_test.h"

namespace tenure::test {
namespace {

using LargeValues = EmbeddedTest;

TEST_F(LargeValues, AScanReturnsEachLastingMemberOnceWhileTheSetGrowsAndShrinks) {
  const auto lasting = numbers(0, 500);
  store->call(Op::sadd, "set", lasting);
  std::multiset<std::string> seen;
  std::string cursor = "0";
  size_t pages = 0;
  do {
    const Replies page = store->call(Op::sscan, "set", cursor, "COUNT", 100);
    cursor = page[0].items()[0].text();
    EXPECT_LT(page[0].items()[1].items().size(), 300);
    for (const Reply& member : page[0].items()[1].items()) seen.emplace(member.text());
    store->call(pages++ % 2 == 0 ? Op::sadd : Op::srem, "set", numbers(500, 10'000));
  } while (cursor != "0");
  EXPECT_GT(pages, 4);
  for (const std::string& member : lasting) ASSERT_EQ(seen.count(member), 1) << member;
}

TEST_F(LargeValues, PoppingEmptiesASet) {
  store->call(Op::sadd, "set", numbers(0, 5000));
  std::set<std::string> popped;
  for (int i = 0; i < 5000; ++i) popped.emplace(store->call(Op::spop, "set")[0].text());
  EXPECT_EQ(popped.size(), 5000);
  EXPECT_FALSE(store->contains("set"));
}

TEST_F(LargeValues, RemovingFromAllOverAListKeepsTheRestAndTheDeadline) {
  Batch batch;
  for (const std::string& text : numbers(0, 10'000)) batch.add(Op::rpush, "list", text, "gone");
  batch.add(Op::pexpire, "list", 1000);
  store->run(batch);
  EXPECT_EQ(integer(Op::lrem, "list", 0, "gone"), 10'000);
  reopen();
  EXPECT_EQ(integer(Op::llen, "list"), 10'000);
  EXPECT_EQ(store->call(Op::lindex, "list", 7777)[0].text(), "7777");
  EXPECT_EQ(integer(Op::pttl, "list"), 1000);
}

TEST_F(LargeValues, AnAppendedStringReadsBackInAnyRange) {
  std::string expected;
  for (const std::string& text : numbers(0, 3000)) {
    expected += text;
    store->call(Op::append, "text", text);
  }
  reopen();
  EXPECT_EQ(store->get("text"), expected);
  for (size_t start = 0; start < expected.size(); start += 37) {
    ASSERT_EQ(store->call(Op::getrange, "text", start, start + 599)[0].text(),
              expected.substr(start, 600));
  }
}

TEST_F(LargeValues, ABatchMayHaveHundredsOfThousandsOfCommands) {
  Batch batch;
  for (const std::string& key : numbers(0, 100'000)) {
    batch.add(Op::set, key, key);
    batch.add(Op::hincrby, "counts", "keys", 1);
  }
  EXPECT_EQ(store->run(batch)[199'999].integer(), 100'000);
  reopen();
  EXPECT_EQ(integer(Op::del, numbers(0, 200'000)), 100'000);
}

TEST_F(LargeValues, WritesFreeAnErasedValueWhenNobodyTakesSteps) {
  store->call(Op::sadd, "set", numbers(0, 10'000));
  store->call(Op::zadd, "scores", numbers(0, 20'000));
  store->call(Op::del, "set", "scores");
  EXPECT_TRUE(store->expire_step(1).more_due);
  for (int i = 0; i < 400; ++i) store->increment("counter");
  EXPECT_FALSE(store->expire_step(1).more_due);
}

}  // namespace
}  // namespace tenure::test
