#include "element.h"

#include "measure.h"
#include "number_text.h"
#include "quote.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace tenure {
namespace {

constexpr size_t longest_type_name = 64;

// The names in the stored format, and those that users know Tenure's types by.
bool is_reserved(std::string_view name) {
  for (auto type = uint8_t{0}; type <= static_cast<uint8_t>(Type::gone); ++type) {
    if (name == type_name(static_cast<Type>(type))) return true;
  }
  return name == "bool" || name == "int" || name == "float" || name == "str" || name == "ref";
}

bool is_custom_type_name(std::string_view name) {
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-';
  };
  return !name.empty() && name.size() <= longest_type_name && absl::ascii_isalpha(name.front()) &&
         std::ranges::all_of(name, allowed) && !is_reserved(name);
}

}  // namespace

Custom::Custom(std::string type_name, std::string payload)
    : type_name_(std::move(type_name)), payload_(std::move(payload)) {
  if (!is_custom_type_name(type_name_)) {
    throw InvalidArgument(engine::quote_start(type_name_) +
                          " cannot name a custom type: use a letter, then up to 63 letters, "
                          "digits, '.', '_' or '-', and not the name of a built-in type");
  }
}

namespace engine {
namespace {

std::string tagged(std::string_view name, std::string_view payload) {
  check_scalar_size(payload.size());
  std::string text;
  text.reserve(name.size() + 1 + payload.size());
  text.append(name).append(1, ':').append(payload);
  return text;
}

// Refuses "007" and "-0", as Redis does.
std::optional<int64_t> parse_integer(std::string_view text) {
  if (text.size() > 1 && (text.starts_with('0') || text.starts_with("-0"))) return std::nullopt;
  return parse_number<int64_t>(text);
}

std::string encode_tuple(const Tuple& tuple) {
  std::string payload;
  for (const Value& field : tuple) {
    const std::string text =
        field.type() == Type::tuple ? encode_tuple(field.as<Tuple>()) : encode_scalar(field);
    payload.append(number_text(text.size())).append(1, ':').append(text).append(1, ',');
  }
  return tagged("tuple", payload);
}

std::optional<Value> decode(std::string_view text, int tuple_depth);

std::optional<Value> decode_tuple(std::string_view payload, int depth) {
  if (depth > Value::max_tuple_depth) return std::nullopt;
  std::vector<Value> fields;
  while (!payload.empty()) {
    const size_t colon = payload.find(':');
    if (colon == std::string_view::npos) return std::nullopt;
    const std::optional<int64_t> written = parse_integer(payload.substr(0, colon));
    payload.remove_prefix(colon + 1);
    if (!written || *written < 0 || *written >= std::ssize(payload)) return std::nullopt;
    const auto length = static_cast<size_t>(*written);
    std::optional<Value> field = decode(payload.substr(0, length), depth);
    if (!field || payload[length] != ',') return std::nullopt;
    fields.push_back(std::move(*field));
    payload.remove_prefix(length + 1);
  }
  return Tuple(std::move(fields));
}

// The types whose parsers take more spellings than the stored one.
std::optional<Value> parse_loosely(std::string_view name, std::string_view payload) {
  if (name == "float") return parse_number<double>(payload);
  if (name == "bool") return payload == "true";
  if (name == "null") return Value();
  try {
    if (name == "decimal") return Decimal::parse(payload);
    if (name == "datetime") return DateTime::parse(payload);
    if (name == "date") return Date::parse(payload);
    if (name == "time") return Time::parse(payload);
  } catch (const InvalidArgument&) {
    return std::nullopt;
  }
  return std::nullopt;
}

std::optional<Value> decode(std::string_view text, int tuple_depth) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return parse_integer(text);
  const std::string_view name = text.substr(0, colon);
  const std::string_view payload = text.substr(colon + 1);
  if (name == "str") return payload;
  if (name == "bytes") return Bytes{std::string(payload)};
  if (name == "tuple") return decode_tuple(payload, tuple_depth + 1);
  if (std::optional<Value> value = parse_loosely(name, payload)) {
    if (encode_scalar(*value) != text) return std::nullopt;
    return value;
  }
  if (!is_custom_type_name(name)) return std::nullopt;
  return Custom(std::string(name), std::string(payload));
}

}  // namespace

void check_scalar_size(size_t payload_bytes) {
  if (payload_bytes > max_scalar_bytes) throw LimitExceeded("a scalar holds at most 256 MiB");
}

std::string encode_scalar(const Value& value) {
  switch (value.type()) {
    case Type::null:
      return "null:";
    case Type::boolean:
      return value.as<bool>() ? "bool:true" : "bool:false";
    case Type::integer:
      return number_text(value.as<int64_t>());
    case Type::real:
      if (std::isnan(value.as<double>())) return "float:nan";
      return tagged("float", number_text(value.as<double>()));
    case Type::string:
      return tagged("str", value.as<std::string>());
    case Type::bytes:
      return tagged("bytes", value.as<Bytes>().data);
    case Type::decimal:
      return tagged("decimal", value.as<Decimal>().to_string());
    case Type::datetime:
      return tagged("datetime", value.as<DateTime>().to_string());
    case Type::date:
      return tagged("date", value.as<Date>().to_string());
    case Type::time:
      return tagged("time", value.as<Time>().to_string());
    case Type::tuple: {
      Measure measure;
      measure.add(value);
      check_scalar_size(measure.longest_tuple());
      return encode_tuple(value.as<Tuple>());
    }
    case Type::custom:
      return tagged(value.as<Custom>().type_name(), value.as<Custom>().payload());
    default:
      throw TypeError("expected a scalar, found " + std::string(type_name(value.type())));
  }
}

Value decode_scalar(std::string_view text) {
  if (text.starts_with("str:")) return text.substr(4);
  std::optional<Value> value = decode(text, 0);
  if (!value) throw Corruption("the stored value " + quote_start(text) + " is not a valid scalar");
  return std::move(*value);
}

}  // namespace engine
}  // namespace tenure
