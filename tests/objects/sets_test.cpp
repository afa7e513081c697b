#include "objects.h"

namespace tenure::test {
namespace {

class Sets : public ObjectTest {
 protected:
  Set make(const ValueSet& members, std::string_view name = "tags") {
    ns.set(name, members);
    return ns.set_of(name);
  }
};
TENURE_ON_EVERY_BACKEND(Sets);

TEST_P(Sets, AMemberIsHeldOnceUntilItIsErasedOrPopped) {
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
