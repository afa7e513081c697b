// What GoogleTest says of Tenure's types. It does not include <tenure/testing.h>, since a printer
// that needs it would be missing from some translation units.

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>
#include <tenure/table.h>
#include <tenure/tenure.h>

// As a user may write. `testing` must still mean GoogleTest's.
using namespace tenure;
using namespace std::chrono_literals;

namespace {

// The text for `value` in the message of an assertion that fails.
template <class T>
std::string in_a_failure(const T& value) {
  testing::TestPartResultArray results;
  {
    const testing::ScopedFakeTestPartResultReporter reporter(&results);
    EXPECT_PRED1([](const T&) { return false; }, value);
  }
  const std::string message = results.GetTestPartResult(0).message();
  const std::string lead = "\nvalue evaluates to ";
  const std::string text = message.substr(message.find(lead) + lead.size());
  return text.substr(0, text.find('\n'));
}

TEST(Printing, AFailedComparisonShowsBothSides) {
  const Namespace ns = Domain::open("memory:", "shop").ensure_namespace("main");
  ns.set("ada", Map{{"cart", Array{"tea"}}});
  EXPECT_NONFATAL_FAILURE(EXPECT_EQ(ns.dict("ada").snapshot(), Map{}),
                          "Which is: {\"cart\":[\"tea\"]}\n  Map{}\n    Which is: {}");
  EXPECT_NONFATAL_FAILURE(EXPECT_EQ(ns["ada"]["cart"][0].find(), Value(1)), "Which is: (\"tea\")");
  EXPECT_NONFATAL_FAILURE(EXPECT_EQ(ns.find("bob"), Value(1)), "Which is: (nullopt)");
}

TEST(Printing, ValuesAndContainersAreJson) {
  EXPECT_EQ(in_a_failure(Value(1)), "1");
  EXPECT_EQ(in_a_failure(Value(1.0)), "1.0");
  EXPECT_EQ(in_a_failure(Value("a\n\x1b")), R"("a\n\u001b")");
  EXPECT_EQ(in_a_failure(Array{1, nullptr}), "[1,null]");
  EXPECT_EQ(in_a_failure(Map{{"a", true}}), R"({"a":true})");
  EXPECT_EQ(in_a_failure(ValueSet{2, 1}), R"({"$set":[1,2]})");
  EXPECT_EQ(in_a_failure(Tuple{1, "a"}), R"({"$tuple":[1,"a"]})");
  EXPECT_EQ(in_a_failure(std::vector<std::optional<Value>>{1, std::nullopt}), "{ (1), (nullopt) }");
  const Array long_one(std::vector<Value>(100, 7));
  EXPECT_EQ(in_a_failure(long_one), to_json(long_one));
}

TEST(Printing, Scalars) {
  EXPECT_EQ(in_a_failure(Bytes{"\xff\n-"}), R"(b"\xff\n-")");
  EXPECT_EQ(in_a_failure(Decimal("19.90")), "19.90");
  EXPECT_EQ(in_a_failure(Date(2027, 1, 2)), "2027-01-02");
  EXPECT_EQ(in_a_failure(Time(9, 30)), "09:30:00");
  EXPECT_EQ(in_a_failure(DateTime(Date(2027, 1, 2), Time(9, 30), 1h)), "2027-01-02T09:30:00+01:00");
  EXPECT_EQ(in_a_failure(Custom("colour", "red")), R"(colour(b"red"))");
  EXPECT_EQ(in_a_failure(Type::dict), "dict");
}

TEST(Printing, AHandleIsItsUriEvenWhenItsObjectIsGone) {
  const Namespace ns = Domain::open("memory:", "shop").ensure_namespace("main");
  ns.set_many({{"a list", Array{}}, {"dict", Map{}}, {"set", ValueSet{}}, {"n", 1}});
  const List list = ns.list("a list");
  const Dict dict = ns.dict("dict");
  const Set set = ns.set_of("set");
  const Object scalar = ns.object("n");
  EXPECT_EQ(in_a_failure(Value(list)), "<live list>");
  ns.clear();
  EXPECT_EQ(in_a_failure(list), "tenure://shop/main/a%20list");
  EXPECT_EQ(in_a_failure(dict), "tenure://shop/main/dict");
  EXPECT_EQ(in_a_failure(set), "tenure://shop/main/set");
  EXPECT_EQ(in_a_failure(std::optional(scalar)), "(tenure://shop/main/n)");
}

TEST(Printing, LifetimesAndAddresses) {
  EXPECT_EQ(in_a_failure(Policy::sliding(30min)), "sliding 30m");
  EXPECT_EQ(in_a_failure(Policy::Kind::leased), "leased");
  EXPECT_EQ(in_a_failure(KeyTtl{}), "absent");
  EXPECT_EQ(in_a_failure(KeyTtl::State::no_deadline), "no_deadline");
  EXPECT_EQ(in_a_failure(KeyTtl{KeyTtl::State::expiring, 90s}), "expiring in 1m30s");
  EXPECT_EQ(in_a_failure(ExpiryStep{2, true}), "2 removed, more due");
  EXPECT_EQ(in_a_failure(Uri::parse("tenure://shop/main/ada/cart")), "tenure://shop/main/ada/cart");
  EXPECT_EQ(in_a_failure(std::vector<Problem>{{"ada", "no owner"}}), "{ ada: no owner }");
}

TEST(Printing, Replies) {
  Batch batch;
  batch.add(Op::set, "k", "a\n\\n");
  batch.add(Op::mget, "k", "absent");
  batch.add(Op::strlen, "k");
  const Replies replies = Store::open("memory:")->run(batch);
  EXPECT_EQ(in_a_failure(replies), R"(+OK; ['a\n\\n', nil]; 4)");
  EXPECT_EQ(in_a_failure(replies[2]), "4");
  EXPECT_EQ(in_a_failure(replies[1].kind()), "array");
}

TEST(Printing, Tables) {
  const Column price("price", ColumnType::real, Array{1.5, nullptr});
  const Column id("id", std::vector<int64_t>{1, 2});
  EXPECT_EQ(in_a_failure(ColumnType::category), "category");
  EXPECT_EQ(in_a_failure(SeriesData{price}), "price (real) [1.5,null]");
  EXPECT_EQ(in_a_failure(Frame{{price}, {id}}),
            "[price (real) [1.5,null]] indexed by [id (integer) [1,2]]");
}

}  // namespace
