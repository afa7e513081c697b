#include <gtest/gtest.h>
#include <tenure/error.h>
#include <tenure/scalars.h>

namespace tenure {
namespace {

using namespace std::chrono_literals;
using Spellings = std::initializer_list<std::pair<const char*, const char*>>;

template <class Scalar>
void expect_spellings(Spellings spellings) {
  for (const auto& [typed, canonical] : spellings) {
    EXPECT_EQ(Scalar::parse(typed).to_string(), canonical);
    EXPECT_TRUE(Scalar::parse(canonical) == Scalar::parse(typed)) << typed;
  }
}

template <class Scalar>
void expect_refused(std::initializer_list<const char*> texts) {
  for (const char* text : texts) EXPECT_THROW(Scalar::parse(text), InvalidArgument) << text;
}

TEST(Scalars, DecimalKeepsItsDigits) {
  expect_spellings<Decimal>({{"19.90", "19.90"},
                             {"+007", "7"},
                             {"-0.00", "-0.00"},
                             {".5", "0.5"},
                             {"15E2", "1.5e+3"},
                             {"15e-1", "1.5"},
                             {"1e-6", "0.000001"},
                             {"0.00000012", "1.2e-7"},
                             {"0e5", "0e+5"},
                             {"1e999999999999999", "1e+999999999999999"}});
  expect_refused<Decimal>({"", "-", ".", "1e", "1,5", " 1", "1 ", "nan", "+-1", "0x10",
                           "10e999999999999999", "1e99999999999999999999"});
}

TEST(Scalars, DatesAreReal) {
  expect_spellings<Date>({{"2024-02-29", "2024-02-29"}, {"0001-01-01", "0001-01-01"}});
  expect_refused<Date>({"2027-02-29", "2027-13-01", "2027-1-2", "01/02/2027", "2027-01-02x", ""});
  EXPECT_THROW(Date(2027, 257, 1), InvalidArgument);
  EXPECT_THROW(Date(10'000, 1, 1), InvalidArgument);
}

TEST(Scalars, TimesAreWholeMicroseconds) {
  expect_spellings<Time>({{"09:30", "09:30:00"},
                          {"09:30:00.25", "09:30:00.250000"},
                          {"23:59:59.999999000", "23:59:59.999999"}});
  expect_refused<Time>({"24:00:00", "09:60", "9:30", "09:30:00.", "09:30:00.0000001"});
  EXPECT_THROW(Time{24h}, InvalidArgument);
}

TEST(Scalars, DateTimeKeepsItsOffset) {
  expect_spellings<DateTime>({{"2027-01-02 09:30", "2027-01-02T09:30:00"},
                              {"2027-01-02T09:30:00+00:00", "2027-01-02T09:30:00Z"},
                              {"2027-01-02T09:30:00.5-00:30", "2027-01-02T09:30:00.500000-00:30"}});
  expect_refused<DateTime>({"2027-01-02", "2027-01-02T09:30:00+24:00", "2027-01-02T09:30+01:60"});
}

TEST(Scalars, DateTimeConvertsToAndFromAnInstant) {
  EXPECT_EQ(DateTime::parse("1970-01-01T01:00:01+01:00").instant(), DateTime::Instant(1s));
  EXPECT_EQ(DateTime(DateTime::Instant(-1us)).to_string(), "1969-12-31T23:59:59.999999Z");
  EXPECT_THROW(DateTime{DateTime::Instant::max()}, InvalidArgument);
}

TEST(Scalars, ACustomTypeCannotPassForAnother) {
  for (const char* name : {"", "str", "ref", "date", "list", "7", "a:b", "a b"}) {
    EXPECT_THROW(Custom(name, ""), InvalidArgument) << name;
  }
}

}  // namespace
}  // namespace tenure
