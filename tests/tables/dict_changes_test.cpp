// The two methods of Dict that tables are built on.

#include "../objects/objects.h"
#include "support/redis_server.h"
#include "support/store_wrapper.h"

namespace tenure::test {
namespace {

using Found = std::vector<std::optional<Value>>;

class DictChanges : public ObjectTest {};
TENURE_ON_EVERY_BACKEND(DictChanges);

TEST_P(DictChanges, GetManyGivesEachKeyInTurn) {
  ns.set("d", Map{{"a", 1}, {"null", nullptr}, {"list", Array{}}});
  const Dict dict = ns.dict("d");
  EXPECT_EQ(dict.get_many({"null", "b", "a", "a"}), (Found{Value(), std::nullopt, 1, 1}));
  EXPECT_TRUE(dict.get_many({}).empty());
  dict.get_many({"a", "list"})[1]->as<List>().push_back(2);
  EXPECT_EQ(dict.list("list").size(), 1U);
  ns.set("d", Map{{7, "new"}});
  EXPECT_EQ(dict.get_many(numbers(10'000))[7], "new");
  ns.erase("d");
  EXPECT_ERROR(dict.get_many({}), ObjectGone);
  EXPECT_ERROR(dict.get_many(numbers(20)), ObjectGone);
}

TEST_P(DictChanges, AChangeIsMadeWholeAndOnlyOnItsConditions) {
  for (const Value& old : {Value(2), Value(rows(2))}) {
    ns.set("d", Map{{"v", 1}, {"old", old}, {"other", old}});
    const Dict dict = ns.dict("d");
    const Map before = dict.snapshot();
    EXPECT_FALSE(dict.change_if({.if_equal = {{"v", 1.0}}, .set = {{"v", 2}}, .erase = {"old"}}));
    EXPECT_FALSE(dict.change_if({.if_equal = {{"old", 1}}, .set = {{"v", rows(1)}}}));
    EXPECT_FALSE(dict.change_if({.if_equal = {{"none", nullptr}}, .erase = {"old"}}));
    EXPECT_FALSE(dict.change_if({.if_absent = {"old"}, .set = {{"v", 2}}}));
    EXPECT_ERROR(dict.change_if({.set = {{"v", 2}}, .erase = {"v"}}), InvalidArgument, "both");
    EXPECT_EQ(dict.snapshot(), before);
    EXPECT_TRUE(dict.change_if({.if_equal = {{"v", 1}},
                                .if_absent = {"none"},
                                .set = {{"v", old}, {"other", 3}},
                                .erase = {"old", "old", "none"}}));
    EXPECT_EQ(dict.snapshot(), (Map{{"v", old}, {"other", 3}}));
    EXPECT_TRUE(dict.change_if({.erase = {"none", "v"}}));
    EXPECT_EQ(dict.snapshot(), (Map{{"other", 3}}));
    EXPECT_TRUE(is_consistent());
  }
}

TEST_P(DictChanges, AChangeOfNothingDoesNotRenewASlidingTree) {
  ns.set("d", Map{{"v", 1}}, Policy::sliding(10h));
  advance(6h);
  EXPECT_TRUE(ns.dict("d").change_if({.if_equal = {{"v", 1}}}));
  EXPECT_TRUE(ns.dict("d").change_if({.erase = {"none"}}));
  EXPECT_TRUE(has_left(ns.object("d"), 4h));
}

TEST_P(DictChanges, ScalarsTakeOneRoundTrip) {
  const auto counting = std::make_shared<CountingStore>(store);
  for (const Value& other : {Value(0), Value(rows(1))}) {
    ns.set("d", Map{{"v", 1}, {"old", 1}, {"other", other}});
    const Dict dict = through(counting).dict("d");
    const Dict::Change change{.if_equal = {{"v", 1}}, .set = {{"v", 2}}, .erase = {"old"}};
    EXPECT_EQ(counting->round_trips_of([&] { dict.get_many({"v", "old"}); }), 1U);
    EXPECT_EQ(counting->round_trips_of([&] { EXPECT_TRUE(dict.change_if(change)); }), 1U);
    EXPECT_EQ(counting->round_trips_of([&] { EXPECT_FALSE(dict.change_if(change)); }), 1U);
  }
}

class WideReads : public ObjectTest {};
TENURE_ON_BACKENDS(WideReads, "redis");

TEST_P(WideReads, WorkWhereTheServerRefusesATransaction) {
  for (const std::vector<std::string>& refusal : {Names{"PING"},
                                                  {"ACL", "SETUSER", "default", "-multi"},
                                                  {"ACL", "SETUSER", "default", "-exec"},
                                                  {"CONFIG", "SET", "maxmemory", "1"}}) {
    const RedisServer server;
    const Namespace own = Domain::open(server.url(), "shop").ensure_namespace("main");
    own.set("d", Map{{7, "seven"}});
    const Dict dict = own.dict("d");
    server.command(refusal);
    for (int i = 0; i < 2; ++i) EXPECT_EQ(dict.get_many(numbers(20))[7], "seven");
    EXPECT_EQ(dict.size(), 1U);
  }
}

}  // namespace
}  // namespace tenure::test
