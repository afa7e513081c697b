#include <gtest/gtest.h>
#include <tenure/error.h>
#include <tenure/units.h>

namespace tenure {
namespace {

using namespace std::chrono_literals;

TEST(Durations, AreReadAsPeopleTypeThem) {
  const std::vector<std::pair<const char*, Millis>> cases{
      {"250ms", 250ms},   {"90s", 90s},   {"1h30m", 90min},  {" 1H 30 Min\n", 90min},
      {"1.5 h", 90min},   {"7d", 168h},   {"0", 0ms},        {"0s", 0ms},
      {"0.3s", 300ms},    {".5s", 500ms}, {"2 weeks", 336h}, {"100y", Lifetime::longest},
      {"1.0019s", 1001ms}};
  for (const auto& [text, duration] : cases) EXPECT_EQ(parse_duration(text), duration) << text;
}

TEST(Durations, AreRefusedIfUnclearOrOutOfRange) {
  for (const char* text : {"", " ", "90", "1h30", "s", ".s", "-5s", "1e3s", "1,5h", "5 parsecs",
                           "0.1ms", "9223372036854775808ms", "99999999999999999999999999999999y"}) {
    EXPECT_THROW(parse_duration(text), InvalidArgument) << text;
  }
}

TEST(Durations, AreWrittenSoThatTheyReadBack) {
  EXPECT_EQ(format_duration(90min), "1h30m");
  EXPECT_EQ(format_duration(0ms), "0s");
  EXPECT_EQ(format_duration(-1500ms), "-1s500ms");
  for (const Millis duration : {1ms, 59'999ms, 86'400'001ms, Lifetime::longest, Millis::max()}) {
    EXPECT_EQ(parse_duration(format_duration(duration)), duration);
  }
}

TEST(Sizes, AreReadAsPeopleTypeThem) {
  const std::vector<std::pair<const char*, uint64_t>> cases{{"4096", 4096},
                                                            {"512MB", 512'000'000},
                                                            {"2 GiB", 2ULL << 30U},
                                                            {"1.5kib", 1536},
                                                            {"0", 0},
                                                            {"10 bytes", 10},
                                                            {"18446744073709551615", UINT64_MAX}};
  for (const auto& [text, size] : cases) EXPECT_EQ(parse_size(text), size) << text;
}

TEST(Sizes, AreRefusedIfUnclearOrOutOfRange) {
  for (const char* text :
       {"", "MB", "-1", "1GB 2MB", "1 XB", "18446744073709551616", "99999999TB"}) {
    EXPECT_THROW(parse_size(text), InvalidArgument) << text;
  }
}

}  // namespace
}  // namespace tenure
