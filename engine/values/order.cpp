// Equality and order of values. Two values are equal exactly when neither comes first.

#include <tenure/value.h>

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace tenure {
namespace {

bool is_number(Type type) {
  return type == Type::integer || type == Type::real || type == Type::decimal;
}

// All numbers sort together, in the place of the integers.
Type rank(Type type) { return is_number(type) ? Type::integer : type; }

// -infinity, then the finite numbers (0), then +infinity, then NaN.
int region(const Value& number) {
  if (number.type() != Type::real) return 0;
  const auto real = number.as<double>();
  if (std::isfinite(real)) return 0;
  if (std::isnan(real)) return 2;
  return real < 0 ? -1 : 1;
}

Decimal exact_decimal(const Value& finite) {
  if (finite.type() == Type::decimal) return finite.as<Decimal>();
  if (finite.type() == Type::integer) return Decimal(std::to_string(finite.as<int64_t>()));
  constexpr int most_digits_in_a_double = 767;
  std::array<char, most_digits_in_a_double + 16> text{};
  const auto written = std::to_chars(text.begin(), text.end(), finite.as<double>(),
                                     std::chars_format::general, most_digits_in_a_double);
  return Decimal(std::string_view(text.begin(), written.ptr));
}

bool is_exact_as_double(const Value& number) {
  if (number.type() != Type::integer) return number.type() == Type::real;
  constexpr int64_t limit = int64_t{1} << 53;
  return number.as<int64_t>() >= -limit && number.as<int64_t>() <= limit;
}

std::partial_ordering compare_finite(const Value& left, const Value& right) {
  if (is_exact_as_double(left) && is_exact_as_double(right)) {
    return left.as<double>() <=> right.as<double>();
  }
  return exact_decimal(left).compare_numerically(exact_decimal(right));
}

// For any two numbers but two integers or two decimals.
std::strong_ordering compare_numbers(const Value& left, const Value& right) {
  if (region(left) != 0 || region(right) != 0) return region(left) <=> region(right);
  const std::partial_ordering order = compare_finite(left, right);
  if (order < 0) return std::strong_ordering::less;
  if (order > 0) return std::strong_ordering::greater;
  if (left.type() != right.type()) return left.type() <=> right.type();
  return std::signbit(right.as<double>()) <=> std::signbit(left.as<double>());
}

// Calls `compare` with the contents of two plain values of one type, neither reals nor nesting.
template <class Compare>
auto with_contents(const Value& left, const Value& right, Compare compare) {
  const auto as = [&]<class T>(std::type_identity<T>) {
    return compare(left.as<T>(), right.as<T>());
  };
  switch (left.type()) {
    case Type::boolean:
      return as(std::type_identity<bool>());
    case Type::integer:
      return as(std::type_identity<int64_t>());
    case Type::string:
      return as(std::type_identity<std::string>());
    case Type::bytes:
      return as(std::type_identity<Bytes>());
    case Type::decimal:
      return as(std::type_identity<Decimal>());
    case Type::datetime:
      return as(std::type_identity<DateTime>());
    case Type::date:
      return as(std::type_identity<Date>());
    case Type::time:
      return as(std::type_identity<Time>());
    case Type::custom:
      return as(std::type_identity<Custom>());
    default:  // Null and gone have no content.
      return compare(0, 0);
  }
}

bool nests(const Value& value) {
  return !value.is_live() &&
         (value.type() == Type::tuple || (!value.is_scalar() && !value.is_gone()));
}

// Goes through two containers or tuples side by side. Copies of a Value share their content, so it
// remembers which pairs it found equal: otherwise n levels could take 2^n steps.
class Comparison {
 public:
  // For `equality`, any order but `equal` only says that they differ.
  enum class Asks : uint8_t { equality, order };

  explicit Comparison(Asks asks) : asks_(asks) {}

  std::strong_ordering compare(const Value& left, const Value& right) {
    if (left.type() != right.type() || !nests(left) || !nests(right)) {
      if (asks_ == Asks::order) return left <=> right;
      return left == right ? std::strong_ordering::equal : std::strong_ordering::less;
    }
    if (left.type() == Type::tuple) return compare_all(left.as<Tuple>(), right.as<Tuple>());
    if (left.type() == Type::list) return compare_all(left.as<Array>(), right.as<Array>());
    if (left.type() == Type::dict) return compare_all(left.as<Map>(), right.as<Map>());
    return compare_all(left.as<ValueSet>(), right.as<ValueSet>());
  }

 private:
  // Anything quicker is compared again, so that ordinary values cost no memory here.
  static constexpr size_t fewest_steps_to_remember = 256;

  std::strong_ordering compare(const Map::value_type& left, const Map::value_type& right) {
    const std::strong_ordering keys = compare(left.first, right.first);
    return keys != 0 ? keys : compare(left.second, right.second);
  }

  template <class Items>
  std::strong_ordering compare_all(const Items& left, const Items& right) {
    if (asks_ == Asks::equality && (&left == &right || left.size() != right.size())) {
      return left.size() <=> right.size();
    }
    const std::pair<const void*, const void*> both(&left, &right);
    if (!equal_.empty() && equal_.contains(both)) return std::strong_ordering::equal;
    const size_t steps_before = std::exchange(steps_, steps_ + left.size());
    const std::strong_ordering order = std::lexicographical_compare_three_way(
        left.begin(), left.end(), right.begin(), right.end(),
        [this](const auto& a, const auto& b) { return this->compare(a, b); });
    if (order == 0 && steps_ - steps_before >= fewest_steps_to_remember) equal_.insert(both);
    return order;
  }

  Asks asks_;
  size_t steps_ = 0;
  absl::flat_hash_set<std::pair<const void*, const void*>> equal_;
};

}  // namespace

bool Value::equals(const Value& other) const {
  if (type_ != other.type_ || is_live() != other.is_live()) return false;
  if (is_live()) return detail::same_object(*live(), *other.live());
  if (type_ == Type::real) return compare_numbers(*this, other) == 0;
  if (form_ >= Form::boxed && node_ == other.node_) return true;
  if (nests(*this)) return Comparison(Comparison::Asks::equality).compare(*this, other) == 0;
  return with_contents(*this, other, [](const auto& a, const auto& b) { return a == b; });
}

std::strong_ordering Value::compare(const Value& other) const {
  if (form_ == Form::text && other.form_ == Form::text) return text_ <=> other.text_;
  if (is_live() || other.is_live()) {
    throw TypeError("live containers have no order; compare their snapshots");
  }
  if (type_ == other.type_ && type_ != Type::real) {
    if (nests(*this)) return Comparison(Comparison::Asks::order).compare(*this, other);
    return with_contents(*this, other, [](const auto& a, const auto& b) { return a <=> b; });
  }
  if (is_number(type_) && is_number(other.type_)) return compare_numbers(*this, other);
  return rank(type_) <=> rank(other.type_);
}

}  // namespace tenure
