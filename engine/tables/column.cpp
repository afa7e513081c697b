#include "chunk.h"

#include <tenure/column.h>

#include <array>

namespace tenure {

using tables::holds_strings;
using tables::shown;

namespace {

int64_t to_integer(ColumnType type, const Value& value) {
  if (type == ColumnType::boolean) return value.as<bool>() ? 1 : 0;
  if (type == ColumnType::integer) return value.as<int64_t>();
  const int64_t micros = value.as<DateTime>().instant().time_since_epoch().count();
  if (!tables::is_instant(micros)) throw TypeError("in UTC it is outside the years 0 to 9999");
  return micros;
}

}  // namespace

std::string_view type_name(ColumnType type) {
  constexpr std::array names{"integer", "real", "boolean", "string", "datetime", "category"};
  return names.at(static_cast<size_t>(type));
}

Column::Column(std::string name, ColumnType type, const Array& values)
    : name_(std::move(name)), type_(type) {
  if (type > ColumnType::category) throw InvalidArgument("there is no such column type");
  for (const Value& value : values) push_back(value);
}

Column::Column(std::string name, std::vector<int64_t> values)
    : name_(std::move(name)), type_(ColumnType::integer), integers_(std::move(values)) {}

Column::Column(std::string name, std::vector<double> values)
    : name_(std::move(name)), type_(ColumnType::real), reals_(std::move(values)) {}

Value Column::at(size_t row) const {
  if (row >= size()) {
    throw NotFound("the column " + shown(name_) + " has no row " + std::to_string(row));
  }
  if (is_null(row)) return {};
  if (holds_strings(type_)) return strings_[row];
  if (type_ == ColumnType::real) return reals_[row];
  if (type_ == ColumnType::integer) return integers_[row];
  if (type_ == ColumnType::boolean) return integers_[row] != 0;
  return DateTime(DateTime::Instant(std::chrono::microseconds(integers_[row])));
}

Array Column::values() const {
  Array all;
  all.reserve(size());
  for (size_t row = 0; row < size(); ++row) all.push_back(at(row));
  return all;
}

std::span<const int64_t> Column::integers() const {
  expect(!holds_strings(type_) && type_ != ColumnType::real, "integers");
  return integers_;
}

std::span<const double> Column::reals() const {
  expect(type_ == ColumnType::real, "reals");
  return reals_;
}

std::span<const std::string> Column::strings() const {
  expect(holds_strings(type_), "strings");
  return strings_;
}

void Column::push_back(const Value& value) {
  const bool null = value.is_null();
  try {
    if (holds_strings(type_)) {
      strings_.push_back(null ? std::string() : value.as<std::string>());
    } else if (type_ == ColumnType::real) {
      reals_.push_back(null ? 0 : value.as<double>());
    } else {
      integers_.push_back(null ? 0 : to_integer(type_, value));
    }
  } catch (const TypeError& error) {
    throw TypeError("the column " + shown(name_) + ", row " + std::to_string(size()) + ": " +
                    error.what());
  }
  if (null) mark_null(size() - 1);
}

bool Column::operator==(const Column& other) const {
  const auto same = [](double left, double right) { return Value(left) == Value(right); };
  return name_ == other.name_ && type_ == other.type_ && nulls_ == other.nulls_ &&
         integers_ == other.integers_ && strings_ == other.strings_ &&
         std::equal(reals_.begin(), reals_.end(), other.reals_.begin(), other.reals_.end(), same);
}

void Column::expect(bool has_type, std::string_view wanted) const {
  if (has_type) return;
  throw TypeError("the " + std::string(type_name(type_)) + " column " + shown(name_) +
                  " does not hold " + std::string(wanted));
}

void Column::mark_null(size_t row) {
  nulls_.resize(row);
  nulls_.push_back(true);
}

}  // namespace tenure
