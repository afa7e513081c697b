#include "copy/lines/scalars.h"

#include "layout/text.h"
#include "values/json_forms.h"
#include "values/number_text.h"
#include "values/quote.h"

#include <tenure/json.h>

#include <cmath>

namespace tenure::engine::lines {
namespace {

constexpr std::string_view integer_tag = "$integer";
constexpr int64_t largest_exact_double = int64_t{1} << 53;

void append_tagged(std::string& out, std::string_view tag, std::string_view number) {
  out += cat("{\"", tag, "\":\"", number, "\"}");
}

void append_tuple(std::string& out, const Tuple& tuple) {
  out += cat("{\"", tag_of(Type::tuple), "\":[");
  for (const Value& field : tuple) {
    if (&field != &tuple[0]) out += ',';
    append_json(out, field);
  }
  out += "]}";
}

template <class Number>
Value number_from(std::string_view tag, const Value& content) {
  const auto& text = content.as<std::string>();
  if (const std::optional<Number> number = parse_number<Number>(text)) return *number;
  throw InvalidArgument(cat(quote_start(text), " is not a valid ", tag));
}

Value tuple_from(const Array& content) {
  std::vector<Value> fields;
  fields.reserve(content.size());
  for (const Value& field : content) fields.push_back(scalar_from_json(field));
  return Tuple(std::move(fields));
}

}  // namespace

void append_json(std::string& out, const Value& scalar) {
  const Type type = scalar.type();
  if (type == Type::tuple) return append_tuple(out, scalar.as<Tuple>());
  if (type == Type::decimal) {
    return append_tagged(out, tag_of(type), scalar.as<Decimal>().to_string());
  }
  if (type == Type::real && std::trunc(scalar.as<double>()) == scalar.as<double>()) {
    return append_tagged(out, tag_of(type), number_text(scalar.as<double>()));
  }
  if (type != Type::integer) {
    out += to_json(scalar);
  } else if (const auto number = scalar.as<int64_t>();
             -largest_exact_double <= number && number <= largest_exact_double) {
    out += number_text(number);
  } else {
    append_tagged(out, integer_tag, number_text(number));
  }
}

Value scalar_from_json(const Value& json) {
  if (json.is_scalar()) return json;
  if (json.type() == Type::dict && json.as<Map>().size() == 1) {
    const auto& [key, content] = *json.as<Map>().begin();
    const auto& tag = key.as<std::string>();
    if (tag == integer_tag) return number_from<int64_t>(tag, content);
    if (tag == tag_of(Type::real)) return number_from<double>(tag, content);
    if (tag == tag_of(Type::tuple)) return tuple_from(content.as<Array>());
    if (is_tag(tag) && tag != dict_tag && tag != tag_of(Type::set)) return untag(tag, content);
  }
  throw InvalidArgument(
      cat(quote_start(to_json(json)), " is not a scalar; a container needs a line of its own"));
}

}  // namespace tenure::engine::lines
