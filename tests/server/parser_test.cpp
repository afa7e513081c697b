#include <gtest/gtest.h>

#include <random>

#include "server/request_parser.h"
#include "support/resp.h"

namespace tenure::test {
namespace {

// The requests in `bytes` when they arrive `step` at a time, and then the error if there is one.
std::vector<Words> parse(std::string_view bytes, size_t step = 1 << 20) {
  server::RequestParser parser;
  std::vector<Words> requests;
  std::string arrived;
  try {
    for (size_t at = 0; at < bytes.size(); at += step) {
      arrived += bytes.substr(at, step);
      std::vector<std::string_view> words;
      while (const size_t size = parser.parse(arrived, 1 << 20, words)) {
        requests.emplace_back(words.begin(), words.end());
        words.clear();
        arrived.erase(0, size);
      }
    }
  } catch (const server::ProtocolError& error) {
    requests.push_back({"error", error.what()});
  }
  return requests;
}

TEST(Parser, ReadsArraysAndInlineCommandsHoweverTheyAreSplit) {
  const std::string bytes = encode({"SET", "", "a\r\nb"}) + "*0\r\n\r\n" +
                            R"(echo "a b\n\x41" 'it\'s\n' "")" + "\r\nping\n";
  const std::vector<Words> expected{
      {"SET", "", "a\r\nb"}, {}, {}, {"echo", "a b\nA", "it's\\n", ""}, {"ping"}};
  for (size_t step = 1; step <= bytes.size(); ++step) EXPECT_EQ(parse(bytes, step), expected);
}

TEST(Parser, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"*x\r\n", "invalid multibulk length"},
      {"*99999999999\r\n", "invalid multibulk length"},
      {"*1\r\n+a\r\n", "expected '$', got '+'"},
      {"*1\r\n$-1\r\n", "invalid bulk length"},
      {"*1\r\n$1\r\nabc\r\n", "invalid bulk length"},
      {"*1\r\n$" + std::string(30, '9'), "invalid bulk length"},
      {"*1\r\n$2000000\r\n", "the request is too large"},
      {"get \"a\n", "unbalanced quotes in request"},
      {"get 'a'b\n", "unbalanced quotes in request"},
      {std::string(70'000, 'a'), "too big inline request"},
  };
  for (const auto& [bytes, error] : cases) EXPECT_EQ(parse(bytes).back(), (Words{"error", error}));
}

TEST(Parser, DamagedInputGivesTheSameResultHoweverItIsSplit) {
  std::mt19937 random(1);
  const std::string sound =
      encode({"SET", "key", "value"}) + "get \"k\\x65y\" 'a'\r\n" + encode({"PING"});
  const std::string_view alphabet = "*$-019\r\n\"'\\x ";
  for (int round = 0; round < 5000; ++round) {
    std::string bytes = sound;
    for (int i = 0; i < 3; ++i) {
      bytes.replace(random() % bytes.size(), random() % 3, random() % 3,
                    alphabet[random() % alphabet.size()]);
    }
    ASSERT_EQ(parse(bytes, 1 + (random() % 7)), parse(bytes)) << ::testing::PrintToString(bytes);
  }
}

}  // namespace
}  // namespace tenure::test
