// The standard library's types.

#include <tenure/standard.h>

#include "objects/objects.h"

namespace tenure::test {
namespace {

namespace chrono = std::chrono;
using Matrix = std::vector<std::vector<int>>;

class StandardTypes : public ObjectTest {
 protected:
  // Checks the stored form, and that it reads back both plain and live.
  template <class T>
  void expect_stored_as(const T& object, const Value& stored) {
    EXPECT_EQ(Value(object), stored);
    EXPECT_TRUE(stored.as<T>() == object) << stored;
    ns.set("it", object);
    EXPECT_TRUE(ns.get("it").as<T>() == object) << stored;
  }
};
TENURE_ON_EVERY_BACKEND(StandardTypes);

TEST_P(StandardTypes, ContainersConvertBothWaysNested) {
  expect_stored_as(Matrix{{1, 2}, {}, {3}}, json("[[1,2],[],[3]]"));
  expect_stored_as(std::vector{true, false}, json("[true,false]"));
  expect_stored_as(std::array{1.5, 2.5}, json("[1.5,2.5]"));
  expect_stored_as(std::map<std::string, std::set<int>>{{"a", {2, 1}}}, Map{{"a", ValueSet{1, 2}}});
  expect_stored_as(std::unordered_map<int, std::optional<int>>{{1, 2}, {3, std::nullopt}},
                   Map{{1, 2}, {3, nullptr}});
  expect_stored_as(std::unordered_set<std::string>{"a"}, ValueSet{"a"});
  expect_stored_as(std::tuple<int, std::string>{1, "a"}, Tuple{1, "a"});
  expect_stored_as(std::tuple<int, std::vector<int>>{1, {2}}, json("[1,[2]]"));
  expect_stored_as(std::map<std::pair<int, int>, Value>{{{1, 2}, "x"}}, Map{{Tuple{1, 2}, "x"}});
}

TEST_P(StandardTypes, TimesConvertBothWays) {
  const chrono::year_month_day day = chrono::year(2027) / 1 / 2;
  expect_stored_as(day, Date(2027, 1, 2));
  expect_stored_as(chrono::sys_days(day), Date(2027, 1, 2));
  expect_stored_as(chrono::sys_days(day) + 1000ns, DateTime::parse("2027-01-02T00:00:00.000001Z"));
  expect_stored_as(chrono::local_days(day) + 9h, DateTime::parse("2027-01-02T09:00:00"));
  expect_stored_as(-90s, Custom("duration", "-90000000000"));
  expect_stored_as(chrono::duration<double>(0.1), Custom("duration", "100000000"));
  EXPECT_EQ(Value(chrono::hh_mm_ss(90min)), Value(Time(1, 30)));
  EXPECT_EQ(Value(Time(1, 30)).as<chrono::hh_mm_ss<chrono::minutes>>().to_duration(), 90min);
  EXPECT_EQ(Value(2min).as<chrono::seconds>(), 120s);
}

TEST_P(StandardTypes, TimesAreNeverRoundedOrWrapped) {
  EXPECT_THROW(Value(1500ms).as<chrono::seconds>(), TypeError);
  EXPECT_THROW(Value(300s).as<chrono::duration<int8_t>>(), TypeError);
  EXPECT_THROW(Value(5).as<chrono::seconds>(), TypeError);
  EXPECT_THROW(Value(Custom("duration", "5s")).as<chrono::seconds>(), TypeError);
  EXPECT_THROW(ns.set("t", chrono::seconds::max()), TypeError);
  EXPECT_THROW(ns.set("t", chrono::duration<double>(1e-12)), TypeError);
  EXPECT_THROW(ns.set("t", chrono::duration<double>(1e300)), TypeError);
  EXPECT_ERROR(ns.set("t", chrono::sys_time<chrono::nanoseconds>(1ns)), TypeError, "floor");
  EXPECT_THROW(Value(Date(9999, 1, 1)).as<chrono::sys_time<chrono::nanoseconds>>(), TypeError);
  EXPECT_THROW(Value(DateTime::parse("2027-01-02T09:00:00+01:00")).as<chrono::local_seconds>(),
               TypeError);
}

TEST_P(StandardTypes, ALossyReadNamesItsPath) {
  ns.set("m", json(R"({"a": [[1], [2, 300]], "b": [[1.5]]})"));
  using Narrow = std::map<std::string, std::vector<std::vector<uint8_t>>>;
  using Whole = std::map<std::string, Matrix>;
  using Pair = std::array<int, 2>;
  EXPECT_ERROR(ns.get("m").as<Narrow>(), TypeError, R"(at ["a"][1][1]: )", "300");
  EXPECT_ERROR(ns.get("m").as<Whole>(), TypeError, R"(at ["b"][0][0]: )", "1.5");
  EXPECT_ERROR(ns["m"]["a"].as<std::vector<Pair>>(), TypeError, "at [0]: expected 2 elements");
  EXPECT_ERROR(Value(ValueSet{1, 1.0}).as<std::set<int>>(), TypeError, "at [1.0]", "become one");
  using Numbers = std::map<int, int>;
  EXPECT_ERROR(Value(Map{{1, 1}, {1.0, 2}}).as<Numbers>(), TypeError, "at [1.0]", "become one");
  EXPECT_THROW(ns.get("m").as<Matrix>(), TypeError);
}

TEST_P(StandardTypes, ALossyWriteNamesItsPathAndStoresNothing) {
  const std::map<std::string, std::vector<uint64_t>> large = {{"a", {1, UINT64_MAX}}};
  EXPECT_ERROR(ns.set("m", large), InvalidArgument, R"(at ["a"][1]: )");
  std::vector<std::optional<std::optional<int>>> twice(1);
  twice[0].emplace();
  EXPECT_ERROR(ns.set("m", twice), TypeError, "at [0]: ");
  EXPECT_FALSE(ns.contains("m"));
}

TEST_P(StandardTypes, ALiveContainerIsReadAtOneInstant) {
  Matrix seen;
  const Matrix before = {{1}, {1}};
  const Matrix after = {{2}, {2}};
  interrupt_each_call(
      [&] { ns.set("m", before); },
      [&](const Domain& other) { seen = other.get_namespace("main").get("m").as<Matrix>(); },
      [&] { ns.set("m", after); }, [&] { EXPECT_TRUE(seen == before || seen == after); });
}

TEST_P(StandardTypes, HandlesInsideStayLive) {
  ns.set("m", Matrix{{1}, {2}});
  const auto lists = ns.get("m").as<std::vector<List>>();
  lists[1].push_back(3);
  ns.set("same", lists);
  lists[0].clear();
  EXPECT_EQ(ns.get("same").as<Matrix>(), (Matrix{{}, {2, 3}}));
}

static_assert(!std::convertible_to<std::optional<Value>, Value>);
static_assert(!std::convertible_to<std::vector<Value>, Value>);
static_assert(!std::convertible_to<chrono::steady_clock::time_point, Value>);

}  // namespace
}  // namespace tenure::test
