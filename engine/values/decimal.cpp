#include "scanner.h"

#include <tenure/error.h>
#include <tenure/scalars.h>

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdlib>

namespace tenure {
namespace {

// Keeps sums of exponents and lengths far from overflow.
constexpr size_t most_exponent_digits = 15;
constexpr int64_t largest_exponent = 999'999'999'999'999;

// Numbers smaller than 10^-6 are written with an exponent.
constexpr int64_t smallest_plain_exponent = -6;

bool take_sign(engine::Scanner& scanner) { return !scanner.take('+') && scanner.take('-'); }

std::string_view without_leading_zeros(std::string_view digits) {
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

std::string_view without_trailing_zeros(std::string_view digits) {
  return digits.substr(0, digits.find_last_not_of('0') + 1);
}

// The exponent of the number when it is written with one digit before the point.
int64_t leading_exponent(std::string_view digits, int64_t exponent) {
  return exponent + std::max<int64_t>(std::ssize(digits), 1) - 1;
}

}  // namespace

Decimal::Decimal(std::string_view text) {
  engine::Scanner scanner(text, "a decimal such as 19.90 or 1.5e-30");
  negative_ = take_sign(scanner);
  std::string digits(scanner.digits());
  if (scanner.take('.')) {
    const std::string_view fraction = scanner.digits();
    digits += fraction;
    exponent_ = -std::ssize(fraction);
  }
  scanner.require(!digits.empty());
  digits_ = without_leading_zeros(digits);
  if (scanner.take('e') || scanner.take('E')) {
    const bool down = take_sign(scanner);
    const std::string_view written = scanner.digits();
    scanner.require(!written.empty() &&
                    without_leading_zeros(written).size() <= most_exponent_digits);
    const int64_t power = engine::Scanner::value_of(written);
    exponent_ += down ? -power : power;
  }
  scanner.require(std::abs(leading_exponent(digits_, exponent_)) <= largest_exponent);
  scanner.finish();
}

std::string Decimal::to_string() const {
  std::string text = digits_.empty() ? "0" : digits_;
  const int64_t leading = leading_exponent(digits_, exponent_);
  if (exponent_ > 0 || leading < smallest_plain_exponent) {
    if (text.size() > 1) text.insert(1, 1, '.');
    absl::StrAppend(&text, leading < 0 ? "e" : "e+", leading);
  } else if (exponent_ < 0) {
    if (leading < 0) text.insert(0, static_cast<size_t>(-leading), '0');
    text.insert(text.end() + exponent_, '.');
  }
  if (negative_) text.insert(0, 1, '-');
  return text;
}

std::weak_ordering Decimal::compare_numerically(const Decimal& other) const {
  const auto sign = [](const Decimal& number) {
    if (number.digits_.empty()) return 0;
    return number.negative_ ? -1 : 1;
  };
  if (sign(*this) != sign(other) || digits_.empty()) return sign(*this) <=> sign(other);
  const auto magnitude = [](const Decimal& number) {
    return std::pair(leading_exponent(number.digits_, number.exponent_),
                     without_trailing_zeros(number.digits_));
  };
  return negative_ ? magnitude(other) <=> magnitude(*this) : magnitude(*this) <=> magnitude(other);
}

std::strong_ordering Decimal::operator<=>(const Decimal& other) const {
  const std::weak_ordering order = compare_numerically(other);
  if (order != 0) return order < 0 ? std::strong_ordering::less : std::strong_ordering::greater;
  return std::pair(other.negative_, other.exponent_) <=> std::pair(negative_, exponent_);
}

}  // namespace tenure
