// How many calls the object model makes to its store, and how much it reads.

#include "objects.h"
#include "support/counting_store.h"

namespace tenure::test {
namespace {

class RoundTrips : public ObjectTest {
 protected:
  void SetUp() override {
    ObjectTest::SetUp();
    if (!IsSkipped()) counter = std::make_shared<CountingStore>(store);
  }

  std::shared_ptr<CountingStore> counter;
};
TENURE_ON_EVERY_BACKEND(RoundTrips);

#define EXPECT_ONE_TRIP(statement) EXPECT_EQ(counter->round_trips_of([&] { statement; }), 1U)
#define EXPECT_TRIPS_AT_MOST(most, statement) \
  EXPECT_LE(counter->round_trips_of([&] { statement; }), most##U)

TEST_P(RoundTrips, AScalarTakesOneUnderTheDefaultPolicy) {
  for (const Policy& policy : {Policy::permanent(), Policy::ttl(1h), Policy::sliding(1h)}) {
    SCOPED_TRACE(policy);
    ns.clear();
    ns.set_default_policy(policy);
    ns.set_many({{"theirs", 1}, {"their count", 1}, {"their text", "tea"}});
    const Namespace counted = through(counter);
    EXPECT_ONE_TRIP(counted.set("new", 1));
    EXPECT_ONE_TRIP(counted.set("new", "two"));
    EXPECT_ONE_TRIP(counted.set("theirs", 2));
    EXPECT_ONE_TRIP(counted.get("their text"));
    EXPECT_ONE_TRIP(counted.find("absent"));
    EXPECT_ONE_TRIP(counted.increment("new count"));
    EXPECT_ONE_TRIP(counted.increment("their count"));
  }
}

TEST_P(RoundTrips, AThousandScalarsTakeAtMostTwoToSetOrGet) {
  const Namespace counted = through(counter);
  Names names;
  for (int i = 0; i < 1000; ++i) names.push_back(std::to_string(i));
  const auto expect_two_each = [&](const Value& value) {
    std::vector<Namespace::Entry> entries;
    for (const std::string& name : names) entries.emplace_back(name, value);
    EXPECT_TRIPS_AT_MOST(2, counted.set_many(entries));
    const std::vector<std::optional<Value>> expected(names.size(), value);
    EXPECT_TRIPS_AT_MOST(2, EXPECT_EQ(counted.get_many(names), expected));
  };
  expect_two_each("new");
  expect_two_each("existing");
  ns.erase("1");
  ns.set("2", 0, Policy::ttl(1h));
  ns.set("3", 0, Policy::sliding(2h));
  ns.set_default_policy(Policy::ttl(3h));
  expect_two_each("mixed");
  EXPECT_EQ(ns.object("0").policy(), Policy::permanent());
  EXPECT_TRUE(has_left(ns.object("1"), 3h));
  EXPECT_TRUE(has_left(ns.object("2"), 1h));
  EXPECT_TRUE(has_left(ns.object("3"), 2h));
}

TEST_P(RoundTrips, AHandleInUseTakesOneAtAnyDepth) {
  const Namespace counted = through(counter);
  const auto expect_one_each = [&](const List& list, const Dict& dict) {
    list.push_back(0);
    dict.set("k", 0);
    EXPECT_ONE_TRIP(list.push_back(1));
    EXPECT_ONE_TRIP(list.push_front("a"));
    EXPECT_ONE_TRIP(list.pop_back());
    EXPECT_ONE_TRIP(list.pop_front());
    EXPECT_ONE_TRIP(dict.set("k", 1));
    EXPECT_ONE_TRIP(dict.set("new", "a"));
    EXPECT_ONE_TRIP(dict.get("k"));
  };
  for (const Policy& policy : {Policy::permanent(), Policy::ttl(1h), Policy::sliding(1h)}) {
    SCOPED_TRACE(policy);
    ns.set_many({{"list", Array{}}, {"dict", Map{}}, {"tree", rows(2)}}, policy);
    expect_one_each(counted.list("list"), counted.dict("dict"));
    expect_one_each(counted["tree"][1]["tags"].list(), counted["tree"][0].dict());
  }
}

TEST_P(RoundTrips, ANestedElementTakesThreeToRemoveAndOneMoreForEachFurtherLevel) {
  const Value job = Map{{"id", 7}};
  const Value deep = Map{{"args", Array{1}}, {"options", Map{}}};
  ns.set_many(
      {{"list", Array{job, deep, job, job, job, job}}, {"dict", Map{{"a", job}, {"b", job}}}});
  const List list = through(counter).list("list");
  const Dict dict = through(counter).dict("dict");
  EXPECT_TRIPS_AT_MOST(2, list.push_back(job));
  EXPECT_TRIPS_AT_MOST(3, EXPECT_EQ(list.pop_front(), job));
  EXPECT_TRIPS_AT_MOST(4, EXPECT_EQ(list.pop_front(), deep));
  EXPECT_TRIPS_AT_MOST(3, list.erase(1));
  EXPECT_TRIPS_AT_MOST(3, list.set(1, job));
  EXPECT_TRIPS_AT_MOST(3, list.set(1, "scalar"));
  EXPECT_TRIPS_AT_MOST(3, list.clear());
  EXPECT_TRIPS_AT_MOST(2, dict.set("c", job));
  EXPECT_TRIPS_AT_MOST(2, dict.set_if_absent("d", job));
  EXPECT_TRIPS_AT_MOST(3, dict.set("c", deep));
  EXPECT_TRIPS_AT_MOST(3, EXPECT_EQ(dict.pop("a"), job));
  EXPECT_TRIPS_AT_MOST(3, dict.erase("b"));
  EXPECT_ONE_TRIP(dict.merge({{"x", 1}, {"y", 2}}));
  EXPECT_EQ(dict.snapshot(), (Map{{"c", deep}, {"d", job}, {"x", 1}, {"y", 2}}));
  EXPECT_TRUE(is_consistent());
}

TEST_P(RoundTrips, ADictsGetManyAndChangeIfTakeOneForScalars) {
  for (const Value& other : {Value(0), Value(rows(1))}) {
    ns.set("d", Map{{"v", 1}, {"old", 1}, {"other", other}});
    const Dict dict = through(counter).dict("d");
    const Dict::Change change{.if_equal = {{"v", 1}}, .set = {{"v", 2}}, .erase = {"old"}};
    EXPECT_ONE_TRIP(dict.get_many({"v", "old"}));
    EXPECT_ONE_TRIP(EXPECT_TRUE(dict.change_if(change)));
    EXPECT_ONE_TRIP(EXPECT_FALSE(dict.change_if(change)));
  }
}

TEST_P(RoundTrips, AChangeThatDependsOnScalarsTakesTwo) {
  const Namespace counted = through(counter);
  ns.set_many({{"list", Array{1, 2, 3, 4}}, {"other", Array{}}, {"count", 1}});
  const List list = counted.list("list");
  const List other = counted.list("other");
  EXPECT_ONE_TRIP(list.erase(1));
  EXPECT_TRIPS_AT_MOST(2, list.insert(-2, 5));
  EXPECT_TRIPS_AT_MOST(2, list.swap(0, -1));
  EXPECT_TRIPS_AT_MOST(2, EXPECT_EQ(list.move_to(other), 4));
  EXPECT_EQ(list.snapshot(), (Array{5, 3, 1}));
  EXPECT_TRIPS_AT_MOST(2, list.clear());
  EXPECT_TRIPS_AT_MOST(2, counted.update("count", [](const auto& old) { return Tuple{*old}; }));
  EXPECT_TRIPS_AT_MOST(2, EXPECT_EQ(counted.pop("count"), Value(Tuple{1})));
}

TEST_P(RoundTrips, ASmallTreeTakesTwoToReplaceUnlessItSharesAMember) {
  const Namespace counted = through(counter);
  ns.set("tree", rows(2));
  EXPECT_TRIPS_AT_MOST(2, counted.set("tree", rows(3)));
  const List tree = counted.list("tree");
  EXPECT_TRIPS_AT_MOST(2, tree.expire_in(1h));
  EXPECT_TRIPS_AT_MOST(3, counted.erase("tree"));

  ns.set("tree", rows(2));
  ns.set("holder", Array{tree.get(1)});
  counted.set("tree", rows(1));
  EXPECT_EQ(ns["holder"][0].snapshot(), Value(rows(2)).as<Array>()[1]);
  EXPECT_TRUE(is_consistent());
}

TEST_P(RoundTrips, ReadingAheadSurvivesANameThatHoldsSomethingElseByNow) {
  ns.set("it", Array{1, 2});
  const List list = ns.list("it");
  ns.set("it", Map{{"a", 1}});
  EXPECT_ERROR(list.swap(0, 1), TypeError, "main/it");
  ns.set("real", Array{3, 4});
  ns.set("it", Array{1, 2});
  list.swap(0, 1);
  ns.set("it", ns.get("real"));
  list.swap(0, 1);
  EXPECT_EQ(ns.list("real").snapshot(), (Array{4, 3}));
}

TEST_P(RoundTrips, APathTakesOneForItsNameAndOneForEachStep) {
  const Namespace counted = through(counter);
  ns.set("tree", rows(2), Policy::sliding(1h));
  EXPECT_TRIPS_AT_MOST(3, counted["tree"][1]["n"] = 1);
  EXPECT_TRIPS_AT_MOST(3, EXPECT_EQ(counted["tree"][1]["n"].get(), 1));
  EXPECT_TRIPS_AT_MOST(3, EXPECT_FALSE(counted["tree"][1]["absent"].exists()));
  EXPECT_TRIPS_AT_MOST(4, counted["tree"][1]["tags"].push_back("last"));
  EXPECT_TRIPS_AT_MOST(4, EXPECT_EQ(counted["tree"][1]["tags"].pop_back(), "last"));
}

TEST_P(RoundTrips, GcAndCheckTakeNoneForEachTreeOrHolder) {
  const Domain counted = Domain::open(counter, "shop");
  ns.set("shared", Array{});
  for (int i = 0; i < 300; ++i) ns.set(std::to_string(i), Array{Value(Array{ns.get("shared")})});
  EXPECT_TRIPS_AT_MOST(60, EXPECT_EQ(counted.run_gc("main"), 0U));
  EXPECT_TRIPS_AT_MOST(60, EXPECT_TRUE(counted.check().empty()));
}

// Counts the texts in replies, as a measure of how much was read.
class WeighingStore final : public StoreWrapper {
 public:
  using StoreWrapper::StoreWrapper;

  void execute(const BatchView& batch, Replies& replies) override {
    StoreWrapper::execute(batch, replies);
    for (size_t i = 0; i < replies.size(); ++i) add(replies[i]);
  }

  size_t weight = 0;

 private:
  void add(const Reply& reply) {
    ++weight;
    for (const Reply& item : reply.items()) add(item);
  }
};

TEST_P(RoundTrips, ASmallQuestionReadsLittleOfALargeObject) {
  constexpr int many = 2000;
  std::vector<Value> numbers;
  numbers.reserve(many);
  for (int i = 0; i < many; ++i) numbers.emplace_back(i);
  ns.set_many({{"large", ValueSet(numbers)}, {"small", ValueSet{-1, 5, 6}}});
  ns.set("holders", Array(std::vector<Value>(many, Array{ns.get("small")})));
  const auto scales = std::make_shared<WeighingStore>(store);
  const Set large = through(scales).set_of("large");
  const Set small = through(scales).set_of("small");
  EXPECT_TRUE(small.has_referrers());
  EXPECT_EQ(small.intersection_with(large), (ValueSet{5, 6}));
  EXPECT_EQ(large.intersection_with(small), (ValueSet{5, 6}));
  EXPECT_EQ(small.difference_with(large), (ValueSet{-1}));
  small.subtract(large);
  EXPECT_EQ(small.snapshot(), (ValueSet{-1}));
  small.intersect(large);
  EXPECT_TRUE(small.empty());
  EXPECT_LT(scales->weight, size_t{many} / 2);
}

TEST_P(RoundTrips, AThousandContainersTakeAtMostFourToStoreOrSnapshot) {
  const Namespace counted = through(counter);
  // One wide and one deep, each stored as a new name and then over itself.
  for (const Value& value : Array{rows(500), Array{nested(500), nested(500)}}) {
    ns.erase("doc");
    for (int i = 0; i < 2; ++i) {
      EXPECT_TRIPS_AT_MOST(4, counted.set("doc", value));
      EXPECT_TRIPS_AT_MOST(4, EXPECT_TRUE(counted["doc"].snapshot() == value));
    }
  }
}

}  // namespace
}  // namespace tenure::test
