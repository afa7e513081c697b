#include "objects.h"

namespace tenure::test {
namespace {

using Found = std::vector<std::optional<Value>>;

class Dicts : public ObjectTest {
 protected:
  Dict make(const Map& items) {
    ns.set("profile", items);
    return ns.dict("profile");
  }
};
TENURE_ON_EVERY_BACKEND(Dicts);

TEST_P(Dicts, AKeyIsFoundFromWhenItIsSetUntilItIsErased) {
  const Dict dict = make({{"null", nullptr}});
  dict.set("name", "Ada");
  dict["age"] = 36;
  EXPECT_EQ(dict.size(), 3U);
  EXPECT_EQ(dict.get("name"), "Ada");
  EXPECT_EQ(dict.find("age"), 36);
  EXPECT_TRUE(dict.contains("null"));
  EXPECT_TRUE(dict.erase("name"));
  EXPECT_FALSE(dict.erase("name"));
  EXPECT_FALSE(dict.contains("name"));
  EXPECT_FALSE(dict.find("name"));
  EXPECT_ERROR(dict.get("name"), NotFound, "profile", "name");
  dict.clear();
  EXPECT_TRUE(ns.dict("profile").empty());
}

TEST_P(Dicts, NestedContainersComeBackLiveAndPopAsSnapshots) {
  const Dict dict = make({{"list", Array{}}, {"dict", Map{}}, {"set", ValueSet{}}, {"n", 1}});
  dict.list("list").push_back(1);
  dict.shallow_copy().at("list").as<List>().push_back(2);
  dict.dict("dict").set("k", rows(1));
  dict.set_of("set").insert(1);
  EXPECT_ERROR(dict.list("dict"), TypeError);
  EXPECT_ERROR(dict.dict("n"), TypeError);
  EXPECT_ERROR(dict.set_of("absent"), NotFound);
  EXPECT_EQ(dict.pop("list"), json("[1, 2]"));
  EXPECT_EQ(dict.pop("dict"), Value(Map{{"k", rows(1)}}));
  EXPECT_EQ(dict.pop("set"), Value(ValueSet{1}));
  EXPECT_EQ(dict.pop("n"), 1);
  EXPECT_FALSE(dict.pop("n"));
  EXPECT_TRUE(is_consistent());
}

TEST_P(Dicts, AKeyIsAScalar) {
  const Dict dict = make({});
  EXPECT_ERROR(dict.set(Array{}, 1), TypeError);
  EXPECT_ERROR(dict.set(dict, 1), TypeError);
  EXPECT_ERROR(dict.increment(Map{}), TypeError);
  EXPECT_TRUE(dict.empty());
}

TEST_P(Dicts, SetIfAbsentKeepsWhatIsThereAndLeavesNoDebris) {
  const Dict dict = make({});
  EXPECT_TRUE(dict.set_if_absent("a", nullptr));
  EXPECT_TRUE(dict.set_if_absent("b", rows(1)));
  const Names before = all_keys();
  EXPECT_FALSE(dict.set_if_absent("a", rows(2)));
  EXPECT_FALSE(dict.set_if_absent("b", 1));
  EXPECT_EQ(dict.snapshot(), (Map{{"a", nullptr}, {"b", rows(1)}}));
  EXPECT_EQ(all_keys(), before);
}

TEST_P(Dicts, MergeSetsEveryKeyAndKeepsTheRest) {
  const Dict dict = make({{"a", 1}, {"b", rows(1)}, {"c", 3}});
  dict.merge({});
  dict.merge({{"a", rows(2)}, {"b", 2}, {"d", 4}});
  EXPECT_EQ(dict.snapshot(), (Map{{"a", rows(2)}, {"b", 2}, {"c", 3}, {"d", 4}}));
  EXPECT_TRUE(is_consistent());
}

TEST_P(Dicts, IncrementIsExactAndTakesOnlyIntegers) {
  const Dict dict = make({{"big", INT64_MAX - 1}, {"text", "1"}, {"real", 1.0}, {"list", Array{}}});
  EXPECT_EQ(dict.increment("big"), INT64_MAX);
  const Map before = dict.snapshot();
  EXPECT_ERROR(dict.increment("big"), InvalidArgument, "profile");
  for (const char* key : {"text", "real", "list"}) {
    EXPECT_ERROR(dict.increment(key), TypeError, "profile") << key;
  }
  EXPECT_EQ(dict.snapshot(), before);
  in_parallel([&](int /*thread*/) {
    for (int i = 0; i < 25; ++i) dict.increment("new", -2);
  });
  EXPECT_EQ(dict.get("new"), -200);
}

TEST_P(Dicts, KeysValuesAndItemsAreSortedByKey) {
  const Dict dict = make({});
  for (const int key : {10, -1, 9}) dict.set(key, key * 2);
  EXPECT_EQ(dict.keys(), json("[-1, 9, 10]"));
  EXPECT_EQ(dict.values(), json("[-2, 18, 20]"));
  EXPECT_EQ(dict.items(), (std::vector<Dict::Item>{{-1, -2}, {9, 18}, {10, 20}}));
}

TEST_P(Dicts, IterationYieldsEachLastingItemOnceWhileTheDictGrows) {
  constexpr int count = 4001;
  Map items;
  for (int i = 0; i < count; ++i) items.insert_or_assign(i, -i);
  const Dict dict = make({});
  dict.merge(items);
  std::vector<Dict::Item> seen;
  for (const auto& [key, value] : dict) {
    if (key.type() != Type::integer) continue;
    seen.emplace_back(key, value);
    if (seen.size() <= 200) dict.set(std::to_string(seen.size()), 0);
  }
  EXPECT_EQ(seen.size(), items.size());
  EXPECT_EQ(Map(seen), items);
}

TEST_P(Dicts, GetManyGivesEachKeyInTurn) {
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

TEST_P(Dicts, ChangeIfActsWholeAndOnlyOnItsConditions) {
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

TEST_P(Dicts, AChangeOfNothingDoesNotRenewASlidingTree) {
  ns.set("d", Map{{"v", 1}}, Policy::sliding(10h));
  advance(6h);
  EXPECT_TRUE(ns.dict("d").change_if({.if_equal = {{"v", 1}}}));
  EXPECT_TRUE(ns.dict("d").change_if({.erase = {"none"}}));
  EXPECT_TRUE(has_left(ns.object("d"), 4h));
}

}  // namespace
}  // namespace tenure::test
