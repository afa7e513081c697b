// A namespace's methods, and the scalars that it holds.

#include <algorithm>
#include <limits>

#include "objects.h"

namespace tenure::test {
namespace {

constexpr int64_t largest = std::numeric_limits<int64_t>::max();
constexpr int64_t smallest = std::numeric_limits<int64_t>::min();

// All different, though many would be equal as numbers or as text.
Array every_scalar() {
  using Real = std::numeric_limits<double>;
  const Date date(2027, 1, 2);
  const Time time(9, 30, 0, 250);
  // clang-format off
  return {nullptr, true, false, 0, 1, -1, (int64_t{1} << 53) + 1, largest, smallest,
          0.0, -0.0, 1.0, 0.1, Real::quiet_NaN(), Real::infinity(), -Real::infinity(),
          Real::denorm_min(), "", "1", "true", "ref:x", "null:", "é", std::string("a\0b", 3),
          Bytes{}, Bytes{"1"}, Bytes{std::string("\0\xff\r\n", 4)}, Decimal("1"), Decimal("1.0"),
          Decimal("-123456789012345678901234567890.5"), date, time, DateTime(date, time),
          DateTime(date, time, 0min), DateTime(date, time, -330min), Tuple{}, Tuple{1, "a,b"},
          Tuple{Tuple{1, 2}, nullptr}, Custom("colour", "red")};
  // clang-format on
}

class Namespaces : public ObjectTest {};
TENURE_ON_EVERY_BACKEND(Namespaces);

TEST_P(Namespaces, EveryScalarRoundTripsAsValueElementKeyAndMember) {
  const Array scalars = every_scalar();
  Map by_itself;
  ValueSet members;
  ns.set("parts", Map{{"list", Array{}}, {"dict", Map{}}, {"set", ValueSet{}}});
  for (size_t i = 0; i < scalars.size(); ++i) {
    ns.set(std::to_string(i), scalars[i]);
    ns["parts"]["list"].push_back(scalars[i]);
    ns["parts"]["dict"][scalars[i]] = scalars[i];
    EXPECT_TRUE(ns["parts"]["set"].set_of().insert(scalars[i])) << scalars[i];
    by_itself.insert_or_assign(scalars[i], scalars[i]);
    members.insert(scalars[i]);
  }
  const Value whole = Map{{"list", scalars}, {"dict", by_itself}, {"set", members}};
  ns.set("whole", whole);
  restart();
  EXPECT_EQ(ns["parts"].snapshot(), whole);
  EXPECT_EQ(ns["whole"].snapshot(), whole);
  for (size_t i = 0; i < scalars.size(); ++i) {
    SCOPED_TRACE(scalars[i]);
    EXPECT_EQ(ns.get(std::to_string(i)), scalars[i]);
    EXPECT_EQ(ns.object(std::to_string(i)).type(), scalars[i].type());
    EXPECT_EQ(ns["whole"]["list"].list().index_of(scalars[i]), i);
    EXPECT_EQ(ns["whole"]["dict"][scalars[i]].get(), scalars[i]);
    EXPECT_TRUE(ns["whole"]["set"].set_of().contains(scalars[i]));
  }
}

TEST_P(Namespaces, AnyTextIsAName) {
  Names names{"user:42", "a/b", "{x}", "}", "*", "[a-z]", "a", "\\", "a b", "naïve", "__x", "a~"};
  names.emplace_back(1024, 'n');
  std::ranges::sort(names);
  for (const std::string& name : names) ns.set(name, Array{name, Map{}});
  EXPECT_EQ(ns.names(), names);
  for (const std::string& name : names) {
    EXPECT_TRUE(domain.resolve(ns.object(name).uri()) == ns.object(name)) << name;
    EXPECT_EQ(ns.pop(name), Value(Array{name, Map{}}));
  }
  reclaim();
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Namespaces, BadNamesAreRefused) {
  for (const char* name : {"", "a\nb", "\x7f", "\xc2\x85", "\xff", "\xc0\x80", "__x__", "~a"}) {
    SCOPED_TRACE(testing::PrintToString(name));
    EXPECT_ERROR(ns.set(name, 1), InvalidArgument);
    EXPECT_ERROR(ns.increment(name), InvalidArgument);
    EXPECT_ERROR(ns.set_many({{"good", 1}, {name, 1}}), InvalidArgument);
  }
  EXPECT_ERROR(ns.set(std::string("a\0b", 3), 1), InvalidArgument);
  EXPECT_ERROR(ns.set(std::string(1025, 'n'), 1), LimitExceeded);
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Namespaces, AnAbsentNameIsNotFound) {
  EXPECT_ERROR(ns.get("nobody"), NotFound, "nobody");
  EXPECT_ERROR(ns.object("nobody"), NotFound, "nobody");
  EXPECT_ERROR(ns.list("nobody"), NotFound, "nobody");
  EXPECT_FALSE(ns.find("nobody"));
  EXPECT_FALSE(ns.contains("nobody"));
  EXPECT_FALSE(ns.erase("nobody"));
  EXPECT_FALSE(ns.pop("nobody"));
}

TEST_P(Namespaces, AHandleOfTheWrongTypeIsRefused) {
  ns.set_many({{"count", 1}, {"queue", Array{}}});
  EXPECT_ERROR(ns.list("count"), TypeError, "count");
  EXPECT_ERROR(ns.dict("queue"), TypeError, "queue");
  EXPECT_ERROR(ns.set_of("queue"), TypeError, "queue");
}

TEST_P(Namespaces, AnyTypeReplacesAnyOther) {
  const Array values{1, "text", Array{}, rows(2), Map{{"k", 1}}, Map{{1, rows(1)}}, ValueSet{1, 2}};
  for (const Value& first : values) {
    for (const Value& second : values) {
      ns.set("name", first);
      ns.set("name", second);
      EXPECT_EQ(ns["name"].snapshot(), second) << "after " << first;
      EXPECT_EQ(ns.get("name").is_live(), !second.is_scalar());
      EXPECT_TRUE(ns.erase("name"));
    }
  }
  reclaim();
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Namespaces, SetIfAbsentAndGetOrCreateKeepWhatIsThere) {
  EXPECT_TRUE(ns.set_if_absent("null", nullptr));
  EXPECT_FALSE(ns.set_if_absent("null", rows(2)));
  EXPECT_EQ(ns.get_or_create("null", 2), Value());
  ns.get_or_create("queue", Array{1}).as<List>().push_back(2);
  EXPECT_EQ(ns.get_or_create("queue", Array{}).as<List>().snapshot(), json("[1, 2]"));
  EXPECT_EQ(ns.get_or_create("count", 5), 5);
  EXPECT_TRUE(is_consistent());
}

TEST_P(Namespaces, SetManyAssignsAllOrNone) {
  ns.set_many({});
  ns.set_many({{"a", 1}, {"b", rows(1)}});
  EXPECT_ERROR(ns.set_many({{"a", 2}, {"c", 3}, {"a", 4}}), InvalidArgument);
  EXPECT_ERROR(ns.set_many({{"a", 2}, {"c", Value::gone()}}), Error);
  const auto found = ns.get_many({"a", "c", "b", "a"});
  ASSERT_EQ(found.size(), 4U);
  EXPECT_EQ(found[0], 1);
  EXPECT_FALSE(found[1]);
  EXPECT_EQ(found[2].value().as<List>().snapshot(), rows(1));
  EXPECT_EQ(found[3], 1);
  EXPECT_TRUE(ns.get_many({}).empty());
}

TEST_P(Namespaces, IncrementIsExactUpToTheLimitsOfAnInteger) {
  EXPECT_EQ(ns.increment("count"), 1);
  EXPECT_EQ(ns.increment("count", -3), -2);
  for (const int64_t start : {int64_t{100'000'000'000'000}, int64_t{1} << 53, largest - 1}) {
    ns.set("count", start);
    EXPECT_EQ(ns.increment("count"), start + 1);
  }
  EXPECT_ERROR(ns.increment("count"), InvalidArgument, "count");
  EXPECT_EQ(ns.get("count"), largest);
  EXPECT_EQ(ns.increment("low", smallest), smallest);
  EXPECT_ERROR(ns.increment("low", -1), InvalidArgument, "low");
}

TEST_P(Namespaces, IncrementRefusesOtherTypes) {
  for (const Value& value : Array{"1", 1.0, true, nullptr, Array{1}, Map{}}) {
    ns.set("thing", value);
    EXPECT_ERROR(ns.increment("thing"), TypeError, "thing") << value;
    EXPECT_EQ(ns["thing"].snapshot(), value);
  }
}

TEST_P(Namespaces, UpdateSeesNoneAScalarOrASnapshot) {
  std::optional<Value> seen;
  const Array values{1, "two", rows(2), rows(1), Map{{"k", rows(1)}}, 3};
  for (std::optional<Value> previous; const Value& next : values) {
    const Value result = ns.update("name", [&](std::optional<Value> old) {
      seen = std::move(old);
      return next;
    });
    EXPECT_EQ(seen, previous);
    EXPECT_EQ(result.type(), next.type());
    EXPECT_EQ(ns["name"].snapshot(), next);
    previous = next;
  }
  reclaim();
  EXPECT_EQ(data_keys(), Names{"tenure:{shop:main}:obj:name"});
}

TEST_P(Namespaces, UpdateThatThrowsChangesNothing) {
  ns.set("name", rows(1));
  const auto fail = [](const std::optional<Value>&) -> Value { throw std::range_error("mine"); };
  EXPECT_ERROR(ns.update("name", fail), std::range_error, "mine");
  EXPECT_EQ(ns.list("name").snapshot(), rows(1));
}

TEST_P(Namespaces, UpdateRunsAgainWhenANestedContainerChangesMeanwhile) {
  ns.set("doc", json(R"({"log": []})"));
  int runs = 0;
  ns.update("doc", [&](const std::optional<Value>& old) {
    if (++runs == 1) ns["doc"]["log"].push_back("raced");
    Map doc = old.value().as<Map>();
    doc.insert_or_assign("seen", true);
    return doc;
  });
  EXPECT_EQ(ns["doc"].snapshot(), json(R"({"log": ["raced"], "seen": true})"));
}

TEST_P(Namespaces, ConcurrentWritersLoseNothing) {
  std::atomic<int> winners = 0;
  in_parallel([&](int thread) {
    winners += ns.set_if_absent("leader", rows(1, thread));
    for (int i = 0; i < 25; ++i) {
      ns.increment("count");
      ns.update("sum", [](const auto& old) { return old.value_or(0).template as<int>() + 2; });
      ns.get_or_create("log", Array{}).as<List>().push_back(Map{{"i", i}});
    }
  });
  EXPECT_EQ(winners, 1);
  EXPECT_EQ(ns.get("count"), 100);
  EXPECT_EQ(ns.get("sum"), 200);
  EXPECT_EQ(ns.list("log").size(), 100U);
  EXPECT_TRUE(is_consistent());
}

TEST_P(Namespaces, ScansShowEachNameOnceAndNoAnonymousObject) {
  std::vector<Namespace::Entry> entries{{"tree", rows(3)}};
  for (int i = 0; i < 1500; ++i) entries.emplace_back(std::to_string(i), i);
  ns.set_many(entries);
  Names seen;
  for (const auto& [name, value] : ns) {
    seen.push_back(name);
    EXPECT_TRUE(name == "tree" ? value.is_live() : value == std::stoi(name)) << name;
  }
  std::ranges::sort(seen);
  EXPECT_EQ(seen.size(), entries.size());
  EXPECT_EQ(ns.names(), seen);
  EXPECT_EQ(ns.size(), entries.size());

  const std::string anonymous = ns.list("tree").dict(0).canonical_name();
  EXPECT_FALSE(ns.contains(anonymous));
  EXPECT_FALSE(ns.find(anonymous));
  EXPECT_ERROR(ns.object(anonymous), NotFound);

  ns.clear();
  EXPECT_EQ(ns.size(), 0U);
  reclaim();
  EXPECT_TRUE(only_bookkeeping_is_left());
}

TEST_P(Namespaces, ANewNameAfterARunOfUpdatesStillDependsOnItsNamespace) {
  const auto update = [&] {
    for (int i = 0; i < 3; ++i) ns.set("old", i);
  };
  const TimePoint start = store->now();
  update();
  domain.get_namespace("main").set_default_policy(Policy::ttl(1h));
  ns.set("new", 1);
  EXPECT_EQ(ns.object("new").policy(), Policy::ttl(1h));
  EXPECT_GE(ns.object("new").created_at(), start);

  update();
  EXPECT_EQ(ns.object("old").policy(), Policy::permanent());
  EXPECT_EQ(ns.increment("count"), 1);
  EXPECT_GE(ns.object("count").created_at(), start);

  update();
  domain.delete_namespace("main");
  EXPECT_ERROR(ns.set("old", 1), NotFound);
  EXPECT_TRUE(only_bookkeeping_is_left());
}

}  // namespace
}  // namespace tenure::test
