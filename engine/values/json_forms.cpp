#include "json_forms.h"

#include "number_text.h"
#include "quote.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace tenure::engine {
namespace {

const std::string& text_of(const Value& content) { return content.as<std::string>(); }

std::string from_base64(const Value& content) {
  std::string bytes;
  if (!absl::Base64Unescape(text_of(content), &bytes)) {
    throw InvalidArgument(quote_start(text_of(content)) + " is not base64");
  }
  return bytes;
}

template <class Scalar>
Value read_parsed(Value&& content) {
  return Scalar::parse(text_of(content));
}

template <class Collection>
Value read_collection(Value&& content) {
  const auto& elements = content.as<Array>();
  return Collection(std::vector<Value>(elements.begin(), elements.end()));
}

Value read_non_finite(Value&& content) {
  if (content == "nan") return std::numeric_limits<double>::quiet_NaN();
  if (content == "inf") return std::numeric_limits<double>::infinity();
  if (content == "-inf") return -std::numeric_limits<double>::infinity();
  throw InvalidArgument(R"(expected "nan", "inf" or "-inf")");
}

Value read_custom(Value&& content) {
  const auto& parts = content.as<Array>();
  if (parts.size() != 2) throw InvalidArgument("expected [type name, base64]");
  return Custom(text_of(parts[0]), from_base64(parts[1]));
}

// The reader has built the dict from its pairs already.
Value read_dict(Value&& content) {
  if (content.type() != Type::dict) throw InvalidArgument("expected a list of [key, value]");
  return std::move(content);
}

Value read_gone(Value&& content) {
  if (content != true) throw InvalidArgument("expected true");
  return Value::gone();
}

struct Tag {
  Type type;
  std::string_view key;
  Value (*read)(Value&& content);
};

constexpr std::array<Tag, 12> tags = {{
    {Type::real, "$float", read_non_finite},
    {Type::string, "$string", [](Value&& text) -> Value { return from_base64(text); }},
    {Type::bytes, "$bytes", [](Value&& text) -> Value { return Bytes{from_base64(text)}; }},
    {Type::decimal, "$decimal", read_parsed<Decimal>},
    {Type::datetime, "$datetime", read_parsed<DateTime>},
    {Type::date, "$date", read_parsed<Date>},
    {Type::time, "$time", read_parsed<Time>},
    {Type::tuple, "$tuple", read_collection<Tuple>},
    {Type::custom, "$custom", read_custom},
    {Type::dict, dict_tag, read_dict},
    {Type::set, "$set", read_collection<ValueSet>},
    {Type::gone, "$gone", read_gone},
}};

// A normal double keeps any number of this many digits.
constexpr size_t safe_digits = std::numeric_limits<double>::digits10;

}  // namespace

std::string_view tag_of(Type type) { return std::ranges::find(tags, type, &Tag::type)->key; }

bool is_tag(std::string_view key) { return std::ranges::find(tags, key, &Tag::key) != tags.end(); }

Value untag(std::string_view tag, Value content) {
  return std::ranges::find(tags, tag, &Tag::key)->read(std::move(content));
}

std::string write_real(double number) {
  // Without an exponent, a large double would be written with all its digits, not the fewest.
  if (std::abs(number) >= 1e15) return number_text(number, std::chars_format::scientific);
  std::string text = number_text(number);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

Value read_number(std::string_view text) {
  if (text.find_first_of(".eE") == std::string_view::npos) {
    if (text == "-0") return -0.0;
    if (const auto integer = parse_number<int64_t>(text)) return *integer;
    return Decimal(text);
  }
  const std::optional<double> real = parse_number<double>(text);
  if (real && text.size() <= safe_digits && std::isnormal(*real)) return *real;
  Decimal exact(text);
  if (real && exact.compare_numerically(Decimal(write_real(*real))) == 0) return *real;
  return exact;
}

}  // namespace tenure::engine
