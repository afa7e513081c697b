#include "embedded/commands/floats.h"

#include <absl/strings/ascii.h>

#include <cerrno>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>

namespace tenure::embedded {
namespace {

// Room for every digit of the largest long double.
constexpr size_t longest_float_text = size_t{5} * 1024;

template <class Float>
std::optional<Float> read_float(std::string_view text) {
  static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  const std::string terminated(text);
  char* end = nullptr;
  errno = 0;
  Float number = 0;
  if constexpr (std::is_same_v<Float, double>) {
    number = strtod_l(terminated.c_str(), &end, plain);
  } else {
    number = strtold_l(terminated.c_str(), &end, plain);
  }
  if (end != terminated.data() + terminated.size() || std::isnan(number)) return std::nullopt;
  return number;
}

template <class Float>
Float parse_float(std::string_view text, const char* error) {
  const std::optional<Float> number = read_float<Float>(text);
  if (!number || (errno == ERANGE && (std::isinf(*number) || *number == 0)) || text.empty() ||
      absl::ascii_isspace(text[0])) {
    fail(error);
  }
  return *number;
}

}  // namespace

std::optional<double> read_double(std::string_view text) { return read_float<double>(text); }

double parse_score(std::string_view text, const char* error) {
  return parse_float<double>(text, error);
}

long double parse_long_double(std::string_view text, const char* error) {
  if (text.size() >= longest_float_text) fail(error);
  return parse_float<long double>(text, error);
}

std::string_view text_of_sum(const Call& call, long double a, long double b) {
  const long double sum = a + b;
  if (!std::isfinite(sum)) fail("ERR increment would produce NaN or Infinity");
  std::array<char, longest_float_text> digits{};
  const auto printed =
      std::to_chars(digits.begin(), digits.end(), sum, std::chars_format::fixed, 17);
  std::string_view text(digits.data(), printed.ptr);
  text = text.substr(0, text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.remove_suffix(1);
  return call.transaction.scratch().copy(text == "-0" ? "0" : text);
}

}  // namespace tenure::embedded
