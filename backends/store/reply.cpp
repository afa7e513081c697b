#include <tenure/reply.h>

#include <array>
#include <charconv>

namespace tenure {

bool Reply::meets(const Expectation& expected) const {
  using enum Expectation::Test;
  if (kind_ == Kind::error || kind_ == Kind::array) return false;
  if (is_nil()) {
    return expected.test == absent || expected.test == equals_or_absent ||
           expected.test == lacks_prefix;
  }
  const std::string_view operand = expected.operand;
  std::array<char, 20> digits;
  std::string_view answer = text();
  if (kind_ == Kind::integer) {
    answer = {digits.data(), std::to_chars(digits.begin(), digits.end(), number_).ptr};
  }
  switch (expected.test) {
    case equals:
    case equals_or_absent:
      return answer == operand;
    case absent:
      return false;
    case present:
      return true;
    case lacks_prefix:
      return !answer.starts_with(operand);
    case at_most: {
      int64_t bound = 0;
      const auto parsed = std::from_chars(operand.begin(), operand.end(), bound);
      return kind_ == Kind::integer && parsed.ec == std::errc() && number_ <= bound;
    }
  }
  return false;
}

}  // namespace tenure
