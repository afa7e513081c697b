#include <tenure/error.h>
#include <tenure/units.h>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <span>

namespace tenure {
namespace {

// Wide enough for a 20-digit number times the largest unit, so no step rounds or overflows.
__extension__ using Wide = unsigned __int128;

struct Unit {
  const char* symbol;
  const char* other_names;  // Separated by spaces.
  uint64_t size;
};

constexpr auto time_units = std::to_array<Unit>({
    {"d", "day days", 86'400'000},
    {"h", "hr hrs hour hours", 3'600'000},
    {"m", "min mins minute minutes", 60'000},
    {"s", "sec secs second seconds", 1000},
    {"ms", "msec millisecond milliseconds", 1},
    {"w", "week weeks", 604'800'000},
    {"y", "year years", Millis(std::chrono::years(1)).count()},
});
constexpr auto written_time_units = std::span(time_units).first<5>();

constexpr auto size_units = std::to_array<Unit>({
    {"", "b byte bytes", 1},
    {"kb", "k", 1000},
    {"mb", "m", 1'000'000},
    {"gb", "g", 1'000'000'000},
    {"tb", "t", 1'000'000'000'000},
    {"kib", "ki", 1ULL << 10U},
    {"mib", "mi", 1ULL << 20U},
    {"gib", "gi", 1ULL << 30U},
    {"tib", "ti", 1ULL << 40U},
});

// Removes and returns the leading characters that pass `test`.
std::string_view take_while(std::string_view& text, bool (*test)(unsigned char)) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, test));
  text.remove_prefix(taken.size());
  return taken;
}

const Unit* find_unit(std::string_view typed, std::span<const Unit> units) {
  const std::string name = absl::AsciiStrToLower(std::string(typed));
  for (const Unit& unit : units) {
    if (name == unit.symbol) return &unit;
    for (const auto other : absl::StrSplit(unit.other_names, ' ')) {
      if (name == other) return &unit;
    }
  }
  return nullptr;
}

// Takes a number and its unit off the front of `text`. The result is rounded down.
std::optional<Wide> take_quantity(std::string_view& text, std::span<const Unit> units) {
  take_while(text, absl::ascii_isspace);
  const std::string_view whole = take_while(text, absl::ascii_isdigit);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_while(text, absl::ascii_isdigit);
  }
  take_while(text, absl::ascii_isspace);
  const Unit* unit = find_unit(take_while(text, absl::ascii_isalpha), units);
  take_while(text, absl::ascii_isspace);
  if (unit == nullptr || (whole.empty() && fraction.empty())) return std::nullopt;

  constexpr Wide too_large = Wide{1} << 64U;
  Wide count = 0;
  for (const char digit : whole) count = std::min(count * 10 + (digit - '0'), too_large);
  Wide part = 0;
  for (size_t i = fraction.size(); i-- > 0;) {
    part = (part + Wide{unit->size} * (fraction[i] - '0')) / 10;
  }
  return count * unit->size + part;
}

[[noreturn]] void refuse(std::string_view text, const char* reason) {
  constexpr size_t longest_shown = 60;
  throw InvalidArgument(absl::StrCat(
      "'", absl::Utf8SafeCHexEscape(std::string(text.substr(0, longest_shown))), "' ", reason));
}

}  // namespace

Millis parse_duration(std::string_view text) {
  if (absl::StripAsciiWhitespace({text.data(), text.size()}) == "0") return Millis(0);
  std::string_view rest = text;
  Wide total = 0;
  do {
    const std::optional<Wide> term = take_quantity(rest, time_units);
    if (!term) {
      refuse(text, "is not a duration: give a number and a unit, as in 250ms, 90s, 1h30m or 7d");
    }
    total += *term;
    if (total > static_cast<Wide>(Millis::max().count())) refuse(text, "is too long a duration");
  } while (!rest.empty());
  if (total == 0 && text.find_first_of("123456789") != std::string_view::npos) {
    refuse(text, "is shorter than 1ms");
  }
  return Millis(static_cast<int64_t>(total));
}

std::string format_duration(Millis duration) {
  if (duration == Millis(0)) return "0s";
  const bool negative = duration < Millis(0);
  std::string text = negative ? "-" : "";
  auto left = static_cast<uint64_t>(duration.count());
  if (negative) left = 0 - left;
  for (const Unit& unit : written_time_units) {
    if (left >= unit.size) absl::StrAppend(&text, left / unit.size, unit.symbol);
    left %= unit.size;
  }
  return text;
}

uint64_t parse_size(std::string_view text) {
  std::string_view rest = text;
  const std::optional<Wide> bytes = take_quantity(rest, size_units);
  if (!bytes || !rest.empty()) {
    refuse(text, "is not a size: give a number of bytes, as in 4096, 512MB or 2GiB");
  }
  if (*bytes > std::numeric_limits<uint64_t>::max()) refuse(text, "is too large a size");
  return static_cast<uint64_t>(*bytes);
}

}  // namespace tenure
