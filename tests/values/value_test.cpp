#include <gtest/gtest.h>
#include <tenure/json.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "samples.h"

namespace tenure {
namespace {

static_assert(!std::is_constructible_v<Value, char>);
static_assert(!std::is_constructible_v<Value, char32_t>);
static_assert(!std::is_constructible_v<Value, long double>);
static_assert(!std::is_constructible_v<Value, int*>);
static_assert(std::is_nothrow_move_constructible_v<Value>);
static_assert(std::is_same_v<decltype(std::declval<Value&>().as<Map>()), const Map&>);
static_assert(std::is_same_v<decltype(std::declval<Value>().as<Map>()), Map>);

TEST(Value, BracesListElements) {
  EXPECT_EQ(to_json(Array{"a", "b"}), R"(["a","b"])");
  EXPECT_EQ(to_json(Array{Value(Array{1})}), "[[1]]");
  EXPECT_EQ(to_json(Map{{"k", {}}}), R"({"k":null})");
  EXPECT_EQ(to_json(Map{{"k", Map{}}}), R"({"k":{}})");
  EXPECT_EQ(to_json(Map{{"a", "b"}}), R"({"a":"b"})");
#ifndef TENURE_ACCEPT_FLAT_BRACES
  EXPECT_EQ(to_json(Array{Array{1}}), "[[1]]");
  EXPECT_EQ(to_json(Array{Array{}}), "[[]]");
  EXPECT_EQ(to_json(Tuple{Tuple{}}), R"({"$tuple":[{"$tuple":[]}]})");
#endif
}

TEST(Value, RefusesWhatItCannotHold) {
  EXPECT_EQ(Value(uint64_t{INT64_MAX}), INT64_MAX);
  EXPECT_THROW(Value(uint64_t{INT64_MAX} + 1).type(), InvalidArgument);
  EXPECT_THROW(Value(static_cast<const char*>(nullptr)).type(), InvalidArgument);
}

TEST(Value, ConvertsNumbersOnlyWithoutLoss) {
  EXPECT_EQ(Value(255).as<uint8_t>(), 255);
  EXPECT_EQ(Value(2.0).as<int>(), 2);
  EXPECT_EQ(Value(2).as<double>(), 2.0);
  EXPECT_EQ(Value(0.5).as<float>(), 0.5F);
  EXPECT_THROW(Value(300).as<uint8_t>(), TypeError);
  EXPECT_THROW(Value(-1).as<uint64_t>(), TypeError);
  EXPECT_THROW(Value(1.5).as<int>(), TypeError);
  EXPECT_THROW(Value(0x1p63).as<int64_t>(), TypeError);
  EXPECT_THROW(Value(std::nan("")).as<int64_t>(), TypeError);
  EXPECT_THROW(Value(INT64_MAX).as<double>(), TypeError);
  EXPECT_THROW(Value((int64_t{1} << 53) + 1).as<double>(), TypeError);
  EXPECT_THROW(Value(0.1).as<float>(), TypeError);
  EXPECT_THROW(Value(1e300).as<float>(), TypeError);
}

TEST(Value, AnotherTypeIsATypeError) {
  EXPECT_THROW(Value(1).as<bool>(), TypeError);
  EXPECT_THROW(Value(true).as<int>(), TypeError);
  EXPECT_THROW(Value("1").as<int>(), TypeError);
  EXPECT_THROW(Value(Bytes{"a"}).as<std::string>(), TypeError);
  EXPECT_THROW(Value(Array{}).as<Map>(), TypeError);
  EXPECT_THROW(Value::gone().as<Array>(), TypeError);
}

TEST(Value, TakingFromACopyLeavesTheOriginal) {
  const Value original = Array{"a", "b"};
  Array taken = Value(original).as<Array>();
  taken[0] = "changed";
  EXPECT_EQ(original, (Array{"a", "b"}));
}

TEST(Value, CanBeAssignedItsOwnElement) {
  Value value = Array{Map{{"k", "a string too long to be stored inline"}}};
  value = value.as<Array>()[0];
  value = value.as<Map>().at("k");
  EXPECT_EQ(value, "a string too long to be stored inline");
}

TEST(Value, OrderIsTotalAndAgreesWithEquality) {
  const auto ascending = [] {
    std::vector<Value> values = ascending_scalars();
    values.insert(values.end(), {Array{}, Array{1}, Array{1, 0}, Array{1.0}, Map{}, Map{{1, 1}},
                                 Map{{1, 2}}, ValueSet{}, ValueSet{1}, Value::gone()});
    return values;
  };
  const std::vector<Value> left = ascending();
  const std::vector<Value> right = ascending();
  for (size_t i = 0; i < left.size(); ++i) {
    for (size_t j = 0; j < right.size(); ++j) {
      EXPECT_TRUE((left[i] <=> right[j]) == (i <=> j)) << left[i] << " and " << right[j];
      EXPECT_EQ(left[i] == right[j], i == j) << left[i] << " and " << right[j];
    }
  }
  EXPECT_EQ(Value(std::nan("1")), Value(-std::nan("2")));
}

TEST(Value, CopiesOfASharedValueHaveOneIdentity) {
  const Value plain = Array{1};
  const Value shared = Value::shared(plain);
  const Array copies{shared, shared};
  EXPECT_EQ(plain.shared_identity(), nullptr);
  EXPECT_NE(shared.shared_identity(), nullptr);
  EXPECT_EQ(copies[1].shared_identity(), shared.shared_identity());
  EXPECT_NE(Value::shared(plain).shared_identity(), shared.shared_identity());
  EXPECT_EQ(shared, plain);
  EXPECT_EQ(Value::shared(1).shared_identity(), nullptr);
}

TEST(Value, NestingIsLimited) {
  const Value deepest = nested_lists(Value::max_depth);
  EXPECT_EQ(deepest, nested_lists(Value::max_depth));
  EXPECT_THROW(Value(Array{deepest}).type(), LimitExceeded);
  EXPECT_THROW(Value(Map{{"k", Value::shared(deepest)}}).type(), LimitExceeded);

  Value tuple = 1;
  for (int level = 0; level < Value::max_tuple_depth; ++level) tuple = Tuple{tuple};
  EXPECT_THROW(Value(Tuple{tuple}).type(), LimitExceeded);
}

TEST(Value, ALiveContainerHasNoOrderAndNoPlainForm) {
  const Value live(detail::Live{nullptr, Type::list, false});
  EXPECT_EQ(live.type(), Type::list);
  EXPECT_NE(live, Array{});
  EXPECT_THROW(std::ignore = live < 1, TypeError);
  EXPECT_THROW(live.as<Array>(), TypeError);
  EXPECT_THROW(to_json(Array{live}), TypeError);
  EXPECT_EQ(testing::PrintToString(Value(Array{live})), "[<live list>]");
}

TEST(PlainContainers, KeysAndMembersAreScalars) {
  EXPECT_THROW((Map{{Array{}, 1}}), TypeError);
  EXPECT_THROW(Map().insert_or_assign(Value::gone(), 1), TypeError);
  EXPECT_THROW(ValueSet{Map{}}, TypeError);
  EXPECT_THROW(ValueSet().insert(Array{}), TypeError);
  EXPECT_THROW(Tuple{Array{}}, TypeError);
}

TEST(PlainContainers, AbsentEntriesAreNotFound) {
  Map map{{1, "one"}};
  EXPECT_FALSE(map.contains(1.0));
  EXPECT_THROW(map.at(true), NotFound);
  EXPECT_THROW(Array{1}.at(1), NotFound);
  EXPECT_TRUE(map.erase(1));
  EXPECT_FALSE(map.erase(1));
}

TEST(PlainContainers, SortKeysThatShareLongPrefixesOrDifferInSign) {
  const auto expect_sorted = [](std::vector<Value> keys) {
    const ValueSet set(keys);
    std::sort(keys.begin(), keys.end());
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    EXPECT_EQ(std::vector<Value>(set.begin(), set.end()), keys);
  };
  std::mt19937_64 random(1);
  std::vector<Value> texts;
  std::vector<Value> integers;
  for (int i = 0; i < 2000; ++i) {
    std::string text = "a common prefix";
    for (uint64_t left = random() % 14; left > 0; --left) text += random() % 4 == 0 ? '\xff' : '\0';
    texts.emplace_back(text);
    integers.emplace_back(static_cast<int64_t>(random()) >> (random() % 64));
  }
  expect_sorted(texts);
  expect_sorted(integers);
}

TEST(PlainContainers, MatchAStandardMapHoweverTheyAreBuilt) {
  const std::vector<Value> keys = ascending_scalars();
  std::mt19937 random(1);
  std::map<size_t, int> model;
  std::vector<Map::value_type> entries;
  std::vector<Value> members;
  Map map;
  ValueSet set;
  for (int step = 0; step < 100; ++step) {
    const size_t index = random() % keys.size();
    EXPECT_EQ(set.insert(keys[index]), model.insert_or_assign(index, step).second);
    map.insert_or_assign(keys[index], step);
    entries.emplace_back(keys[index], step);
    members.push_back(keys[index]);
  }
  EXPECT_EQ(Map(entries), map);
  EXPECT_EQ(ValueSet(members), set);
  ASSERT_EQ(map.size(), model.size());
  auto entry = map.begin();
  for (const auto& [index, step] : model) {
    EXPECT_EQ(*entry++, Map::value_type(keys[index], step));
    EXPECT_TRUE(set.contains(keys[index]));
  }
}

}  // namespace
}  // namespace tenure
