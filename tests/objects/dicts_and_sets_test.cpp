#include "objects.h"

namespace tenure::test {
namespace {

class Dicts : public ObjectTest {
 protected:
  Dict make(const Map& items) {
    ns.set("profile", items);
    return ns.dict("profile");
  }
};
TENURE_ON_EVERY_BACKEND(Dicts);

TEST_P(Dicts, SetGetAndErase) {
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

class Sets : public ObjectTest {
 protected:
  Set make(const ValueSet& members, std::string_view name = "tags") {
    ns.set(name, members);
    return ns.set_of(name);
  }
};
TENURE_ON_EVERY_BACKEND(Sets);

TEST_P(Sets, InsertEraseAndPop) {
  const Set set = make({1});
  EXPECT_TRUE(set.insert("a"));
  EXPECT_FALSE(set.insert("a"));
  EXPECT_EQ(set.size(), 2U);
  EXPECT_EQ(set.shallow_copy(), (ValueSet{1, "a"}));
  EXPECT_TRUE(set.erase(1));
  EXPECT_FALSE(set.erase(1));
  EXPECT_FALSE(set.contains(1));
  EXPECT_EQ(set.pop(), "a");
  EXPECT_FALSE(set.pop());
  EXPECT_ERROR(set.insert(Array{}), TypeError);
  EXPECT_TRUE(ns.set_of("tags").empty());
}

TEST_P(Sets, AlgebraTakesPlainAndLiveSets) {
  struct Operation {
    ValueSet (Set::*plain)(const Value&) const;
    void (Set::*in_place)(const Value&) const;
    ValueSet with_other, with_empty, with_itself;
  };
  const ValueSet own{1, 2};
  const std::vector<Operation> operations{
      {&Set::union_with, &Set::unite, {1, 2, 3}, own, own},
      {&Set::intersection_with, &Set::intersect, {2}, {}, own},
      {&Set::difference_with, &Set::subtract, {1}, own, {}},
      {&Set::symmetric_difference_with, &Set::symmetric_subtract, {1, 3}, own, {}}};
  const Set other = make({2, 3}, "other");
  const Value foreign = domain.ensure_namespace("far").get_or_create("tags", ValueSet{2, 3});
  for (const Operation& operation : operations) {
    const auto expect = [&](const Value& operand, const ValueSet& result) {
      const Set set = ns.set_of("tags");
      EXPECT_EQ((set.*operation.plain)(operand), result);
      EXPECT_EQ(set.snapshot(), own);
      (set.*operation.in_place)(operand);
      EXPECT_EQ(set.snapshot(), result);
      make(own);
    };
    expect(make(own), operation.with_itself);
    for (const Value& operand : Array{ValueSet{2, 3}, other, foreign}) {
      expect(operand, operation.with_other);
    }
    expect(ValueSet{}, operation.with_empty);
    expect(make({}, "empty"), operation.with_empty);
    EXPECT_ERROR((other.*operation.plain)(Array{1}), TypeError);
    EXPECT_ERROR((other.*operation.in_place)(1), TypeError);
  }
  EXPECT_EQ(other.snapshot(), (ValueSet{2, 3}));
}

TEST_P(Sets, ADeadOperandIsNotAnEmptySet) {
  const Set set = make({1});
  const Set other = make({1}, "other");
  ns.erase("other");
  EXPECT_ERROR(set.union_with(other), ObjectGone, "other");
  EXPECT_ERROR(set.intersect(other), ObjectGone, "other");
  EXPECT_EQ(set.size(), 1U);
}

TEST_P(Sets, IterationYieldsEachMemberOnce) {
  const Array all = numbers(8001);
  const ValueSet members(std::vector<Value>(all.begin(), all.end()));
  const Set set = make({});
  set.unite(members);
  std::vector<Value> seen;
  for (const Value& member : set) seen.push_back(member);
  EXPECT_EQ(seen.size(), members.size());
  EXPECT_EQ(ValueSet(seen), members);
  set.clear();
  EXPECT_TRUE(set.begin() == Set::end());
}

}  // namespace
}  // namespace tenure::test
