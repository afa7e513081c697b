#include "values/element.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "samples.h"

namespace tenure::engine {
namespace {

TEST(Element, HasTheDocumentedText) {
  EXPECT_EQ(encode_scalar(nullptr), "null:");
  EXPECT_EQ(encode_scalar(true), "bool:true");
  EXPECT_EQ(encode_scalar(-42), "-42");
  EXPECT_EQ(encode_scalar(1.0), "float:1");
  EXPECT_EQ(encode_scalar(-std::nan("7")), "float:nan");
  EXPECT_EQ(encode_scalar("ref:x"), "str:ref:x");
  EXPECT_EQ(encode_scalar(Bytes{"\xff"}), "bytes:\xff");
  EXPECT_EQ(encode_scalar(Decimal("19.90")), "decimal:19.90");
  EXPECT_EQ(encode_scalar(Date(2027, 1, 2)), "date:2027-01-02");
  EXPECT_EQ(encode_scalar(Time(9, 30)), "time:09:30:00");
  EXPECT_EQ(encode_scalar(DateTime::parse("2027-01-02 09:30Z")), "datetime:2027-01-02T09:30:00Z");
  EXPECT_EQ(encode_scalar(Tuple{"a", 7}), "tuple:5:str:a,1:7,");
  EXPECT_EQ(encode_scalar(Custom("colour", "red")), "colour:red");
}

TEST(Element, EveryScalarRoundTrips) {
  for (const Value& scalar : ascending_scalars()) {
    EXPECT_EQ(decode_scalar(encode_scalar(scalar)), scalar);
  }
}

TEST(Element, OnlyScalarsWithinTheLimitAreEncoded) {
  EXPECT_THROW(encode_scalar(Array{}), TypeError);
  EXPECT_THROW(encode_scalar(Value::gone()), TypeError);
  EXPECT_THROW(encode_scalar(std::string(max_scalar_bytes + 1, 'x')), LimitExceeded);
}

TEST(Element, OtherSpellingsAreCorruption) {
  for (const char* text : {"",
                           "tea",
                           "007",
                           "-0",
                           "+1",
                           "9223372036854775808",
                           "ref:x",
                           "int:1",
                           ":x",
                           "null:x",
                           "bool:yes",
                           "float:1.0",
                           "float:",
                           "float:-nan",
                           "decimal:+1",
                           "date:2027-02-30",
                           "time:09:30",
                           "tuple:1",
                           "tuple:1:7",
                           "tuple:9:7,",
                           "tuple:-1:7,",
                           "tuple:01:7,"}) {
    EXPECT_THROW(decode_scalar(text), Corruption) << text;
  }
}

TEST(Element, ATupleNestedTooDeeplyIsCorruption) {
  std::string text = "1";
  for (int level = 0; level <= Value::max_tuple_depth; ++level) {
    EXPECT_NO_THROW(decode_scalar(text));
    text = "tuple:" + std::to_string(text.size()) + ':' + text + ',';
  }
  EXPECT_THROW(decode_scalar(text), Corruption);
}

TEST(Element, DamagedTextIsCorruptionOrExactlyAnotherValue) {
  const std::string_view replacements = "0159-+.,:eTZ \xff";
  std::mt19937 random(1);
  for (const Value& scalar : ascending_scalars()) {
    for (int round = 0; round < 100; ++round) {
      std::string text = encode_scalar(scalar);
      const size_t position = random() % text.size();
      const size_t removed = random() % 2;
      text.replace(position, removed, 1, replacements[random() % replacements.size()]);
      try {
        EXPECT_EQ(encode_scalar(decode_scalar(text)), text);
      } catch (const Corruption& error) {
        EXPECT_EQ(std::string_view(error.what()).find('\xff'), std::string_view::npos);
      }
    }
  }
}

}  // namespace
}  // namespace tenure::engine
