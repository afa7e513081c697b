#include <gtest/gtest.h>
#include <tenure/json.h>

#include <bit>
#include <random>

#include "samples.h"
#include "support/errors.h"

namespace tenure {
namespace {

using namespace std::string_literals;

constexpr JsonOptions typed{.typed = true};

void expect_round_trip(const Value& value) { EXPECT_EQ(from_json(to_json(value), typed), value); }

void expect_refused(const std::string& text, const char* words, const JsonOptions& options = {}) {
  EXPECT_ERROR(from_json(text, options), InvalidArgument, words) << text;
}

TEST(Json, EveryValueReadsBack) {
  const std::vector<Value> scalars = ascending_scalars();
  for (const Value& scalar : scalars) {
    expect_round_trip(scalar);
    expect_round_trip(Map{{scalar, Array{scalar, Value::gone()}}});
  }
  expect_round_trip(ValueSet(scalars));
  expect_round_trip(Array{Array{}, Map{}, ValueSet{}});
  expect_round_trip(Map{{"$dict", Array{1, 2}}, {"other", 1}});
  expect_round_trip(Map{{"$date", 1}, {"$set", 2}});
}

TEST(Json, EveryDoubleReadsBack) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 5000; ++round) {
    expect_round_trip(std::bit_cast<double>(random()));
    expect_round_trip(static_cast<double>(random() >> (round % 64)));
  }
}

TEST(Json, PlainDocumentsComeBackAsTheyWere) {
  for (const char* text :
       {R"({"a":[1,2.0,-0.0,null,true],"b":{"$ref":"é\n\"😀"}})", "9007199254740993", "1e+300",
        "18446744073709551615", "-123456789012345678901234567890", "0.1234567890123456789012345"}) {
    EXPECT_EQ(to_json(from_json(text)), text);
  }
}

TEST(Json, ANumberGetsTheTypeThatHoldsIt) {
  EXPECT_EQ(from_json("-9223372036854775808"), INT64_MIN);
  EXPECT_EQ(from_json("9223372036854775808"), Decimal("9223372036854775808"));
  EXPECT_EQ(from_json("-0"), -0.0);
  EXPECT_EQ(from_json("1E2"), 100.0);
  EXPECT_EQ(from_json("19.900000000000000000"), 19.9);
  EXPECT_EQ(from_json("1.2345678901234568e20"), 1.2345678901234568e20);
  EXPECT_EQ(from_json("9007199254740993.0"), Decimal("9007199254740993.0"));
  EXPECT_EQ(from_json("1e400"), Decimal("1e400"));
  EXPECT_EQ(from_json("1e-99999"), Decimal("1e-99999"));
  EXPECT_EQ(from_json("3e-324"), Decimal("3e-324"));
  expect_refused("1e99999", "too large");
}

TEST(Json, WhatJsonLacksIsTagged) {
  EXPECT_EQ(to_json(Date(2027, 1, 2)), R"({"$date":"2027-01-02"})");
  EXPECT_EQ(to_json(Decimal("19.90")), R"({"$decimal":"19.90"})");
  EXPECT_EQ(to_json(Bytes{"tea"}), R"({"$bytes":"dGVh"})");
  EXPECT_EQ(to_json("\xff"), R"({"$string":"/w=="})");
  EXPECT_EQ(to_json(ValueSet{2, 1}), R"({"$set":[1,2]})");
  EXPECT_EQ(to_json(Map{{1, "a"}}), R"({"$dict":[[1,"a"]]})");
  EXPECT_EQ(to_json(Custom("colour", "red")), R"({"$custom":["colour","cmVk"]})");
  EXPECT_EQ(to_json(Value::gone()), R"({"$gone":true})");
}

TEST(Json, TagsAreDataUnlessTyped) {
  const char* text = R"({"$date": "2027-01-02"})";
  EXPECT_EQ(from_json(text), (Map{{"$date", "2027-01-02"}}));
  EXPECT_EQ(from_json(text, typed), Date(2027, 1, 2));
  expect_round_trip(from_json(text));
}

TEST(Json, ABadTagIsRefused) {
  expect_refused(R"({"$date": "soon"})", "bad $date", typed);
  expect_refused(R"({"$date": 7})", "bad $date", typed);
  expect_refused(R"({"$bytes": "!"})", "not base64", typed);
  expect_refused(R"({"$set": [[]]})", "must be a scalar", typed);
  expect_refused(R"({"$custom": ["ref", ""]})", "bad $custom", typed);
  expect_refused(R"({"$dict": [1]})", "bad $dict", typed);
  expect_refused(R"({"$dict": [[[], 1]]})", "bad $dict", typed);
  expect_refused(R"({"$dict": [], "a": 1})", "only key", typed);
  expect_refused(R"({"$dict": [[1, 1], [1, 2]]})", "appears twice", typed);
}

TEST(Json, OutputHasNoControlCharacters) {
  EXPECT_EQ(to_json("\x1b[2J\x7f\xc2\x9b\0°"s), R"("\u001b[2J\u007f\u009b\u0000°")");
}

TEST(Json, AByteOrderMarkAndLineEndsChangeNothing) {
  EXPECT_EQ(from_json("\xef\xbb\xbf{\r\n\t\"a\": 1\r\n}\r\n"), (Map{{"a", 1}}));
}

TEST(Json, AnErrorSaysWhereAndWhy) {
  expect_refused("[1,\n \"é\", x]", "line 2, column 7: invalid literal");
  expect_refused("{\"a\": 1,\n\"a\": 2,\n\"b\": 3}", R"(line 2, column 3: the key "a" appears)");
  expect_refused("[NaN]", R"(invalid literal, at "NaN]")");
  expect_refused("// A comment\r\n1", R"(at "// A comment")");
  expect_refused("", "unexpected end of input");
  expect_refused("[1,]", "unexpected ']'");
  expect_refused("1 2", "expected end of input");
  expect_refused("\"\xe9\"", "UTF-8");
  expect_refused(R"("\ud800")", "surrogate");
  expect_refused("1\0 2"s, "NUL");
  expect_refused("\xff\xfe[\0]\0"s, "UTF-16");
}

TEST(Json, NestingIsLimitedWithOrWithoutTags) {
  const std::string deepest = to_json(nested_lists(Value::max_depth));
  EXPECT_EQ(from_json(deepest), nested_lists(Value::max_depth));
  for (const JsonOptions& options : {JsonOptions{}, typed}) {
    EXPECT_THROW(from_json('[' + deepest + ']', options), LimitExceeded);
    EXPECT_THROW(from_json(std::string(1'000'000, '['), options), LimitExceeded);
  }

  Value tagged = Custom("colour", "red");
  for (int level = 0; level < Value::max_tuple_depth; ++level) tagged = Tuple{tagged};
  for (int level = 0; level < Value::max_depth; ++level) tagged = Map{{level, tagged}};
  expect_round_trip(tagged);
}

}  // namespace
}  // namespace tenure
