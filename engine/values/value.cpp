#include <tenure/value.h>

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <sstream>

namespace tenure {
namespace {

// The least double above the range of int64_t.
constexpr double two_to_the_63 = 0x1p63;

int one_deeper(int depth, int limit, const char* what) {
  if (depth >= limit) {
    throw LimitExceeded(absl::StrCat(what, " are nested more than ", limit, " levels deep"));
  }
  return depth + 1;
}

const char* not_null(const char* text) {
  if (text == nullptr) throw InvalidArgument("a null pointer is not a string");
  return text;
}

}  // namespace

std::string_view type_name(Type type) {
  static constexpr std::array<std::string_view, 16> names = {
      "null", "boolean", "integer", "real",   "string", "bytes", "decimal", "datetime",
      "date", "time",    "tuple",   "custom", "list",   "dict",  "set",     "gone"};
  return names.at(static_cast<size_t>(type));
}

void detail::throw_too_large(uint64_t number) {
  throw InvalidArgument(
      absl::StrCat(number, " does not fit a signed 64-bit integer; store it as a Decimal"));
}

bool detail::fits_float(double number) {
  return !std::isfinite(number) || (std::abs(number) <= std::numeric_limits<float>::max() &&
                                    static_cast<float>(number) == number);
}

template <class T>
Value::Value(Type type, int depth, T content)
    : type_(type),
      form_(Form::boxed),
      depth_(static_cast<uint16_t>(depth)),
      node_(new detail::Box<T>(std::move(content))) {}

Value::Value(const char* text) : Value(std::string_view(not_null(text))) {}
Value::Value(Bytes bytes) : Value(Type::bytes, 0, std::move(bytes)) {}
Value::Value(Decimal decimal) : Value(Type::decimal, 0, std::move(decimal)) {}
Value::Value(DateTime datetime) : Value(Type::datetime, 0, datetime) {}
Value::Value(Date date) : Value(Type::date, 0, date) {}
Value::Value(Time time) : Value(Type::time, 0, time) {}
Value::Value(Custom custom) : Value(Type::custom, 0, std::move(custom)) {}
Value::Value(ValueSet set) : Value(Type::set, 1, std::move(set)) {}

Value::Value(Tuple tuple) : Value(Type::tuple, 0, std::move(tuple)) {
  for (const Value& field : unbox<Tuple>()) depth_ = std::max(depth_, field.depth_);
  depth_ = static_cast<uint16_t>(one_deeper(depth_, max_tuple_depth, "tuples"));
}

Value::Value(Array array) : Value(Type::list, 0, std::move(array)) {
  int depth = 0;
  for (const Value& element : unbox<Array>()) depth = std::max(depth, element.container_depth());
  depth_ = static_cast<uint16_t>(one_deeper(depth, max_depth, "containers"));
}

Value::Value(Map map) : Value(Type::dict, 0, std::move(map)) {
  int depth = 0;
  for (const auto& [key, value] : unbox<Map>()) depth = std::max(depth, value.container_depth());
  depth_ = static_cast<uint16_t>(one_deeper(depth, max_depth, "containers"));
}

Value::Value(detail::Live live)
    : type_(live.type), form_(Form::live), node_(new detail::Box<detail::Live>(std::move(live))) {}

Value::Value(const Value& other) : type_(other.type_), form_(other.form_), depth_(other.depth_) {
  if (form_ == Form::bits) {
    bits_ = other.bits_;
  } else if (form_ == Form::text) {
    std::construct_at(&text_, other.text_);
  } else {
    node_ = other.node_;
    node_->owners.fetch_add(1, std::memory_order_relaxed);
  }
}

void Value::release_content() noexcept {
  if (form_ == Form::text) {
    std::destroy_at(&text_);
  } else if (node_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    delete node_;
  }
}

Value Value::gone() {
  Value value;
  value.type_ = Type::gone;
  return value;
}

Value Value::shared(Value value) {
  if (value.is_scalar() || value.form_ != Form::boxed) return value;
  // The identity is the node's address, so it takes a node that no earlier copy has.
  Value fresh = value.type_ == Type::list   ? Value(std::move(value).as<Array>())
                : value.type_ == Type::dict ? Value(std::move(value).as<Map>())
                                            : Value(std::move(value).as<ValueSet>());
  fresh.form_ = Form::shared;
  return fresh;
}

void Value::throw_mismatch(Type wanted) const {
  std::string message = "expected a value of type ";
  message += type_name(wanted);
  message += is_live() ? ", found a live " : ", found ";
  message += type_name(type_);
  if (is_live() && wanted == type_) message += "; take its snapshot() for a plain value";
  throw TypeError(message);
}

void Value::throw_inexact() const {
  std::ostringstream message;
  message << "the requested type cannot hold " << *this << " exactly";
  throw TypeError(message.str());
}

int64_t Value::exact_integer() const {
  if (type_ != Type::real) throw_mismatch(Type::integer);
  const auto number = std::bit_cast<double>(bits_);
  if (std::trunc(number) != number || number < -two_to_the_63 || number >= two_to_the_63) {
    throw_inexact();
  }
  return static_cast<int64_t>(number);
}

double Value::exact_real() const {
  if (type_ != Type::integer) throw_mismatch(Type::real);
  const auto number = static_cast<double>(bits_);
  if (number >= two_to_the_63 || static_cast<int64_t>(number) != bits_) throw_inexact();
  return number;
}

}  // namespace tenure
