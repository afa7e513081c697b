#pragma once

// The scalar types that C++ lacks. Their constructors and `parse` throw InvalidArgument, so an
// instance is always valid, and `parse` reads back what `to_string` writes.

#include <tenure/export.h>

#include <chrono>
#include <compare>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tenure {

// Binary data, as opposed to text.
struct Bytes {
  std::string data;

  auto operator<=>(const Bytes&) const = default;
};

// An exact decimal number of any precision. It keeps its trailing zeros and its sign, so 1.5 and
// 1.50 are two values, as 0.0 and -0.0 are.
class TENURE_API Decimal {
 public:
  // Reads "19.90", "-7" or "1.5e-30". The exponent has at most 15 digits.
  explicit Decimal(std::string_view text);
  static Decimal parse(std::string_view text) { return Decimal(text); }

  std::string to_string() const;

  // Compares as numbers: 1.5 and 1.50 are equivalent.
  std::weak_ordering compare_numerically(const Decimal& other) const;

  bool operator==(const Decimal&) const = default;
  std::strong_ordering operator<=>(const Decimal& other) const;

 private:
  // The number is digits_ * 10^exponent_. digits_ has no leading zero, so it is empty for zero.
  std::string digits_;
  int64_t exponent_ = 0;
  bool negative_ = false;
};

// A day of the Gregorian calendar, in the years 0 to 9999: "2027-01-02".
class TENURE_API Date {
 public:
  Date(int year, int month, int day);
  explicit Date(std::chrono::year_month_day day);
  static Date parse(std::string_view text);

  std::chrono::year_month_day year_month_day() const { return day_; }
  std::string to_string() const;

  auto operator<=>(const Date&) const = default;

 private:
  std::chrono::year_month_day day_;
};

// A time of day, to the microsecond: "09:30:00" or "09:30:00.250000".
class TENURE_API Time {
 public:
  Time(int hour, int minute, int second = 0, int microsecond = 0);
  explicit Time(std::chrono::microseconds since_midnight);
  static Time parse(std::string_view text);

  std::chrono::microseconds since_midnight() const { return since_midnight_; }
  std::string to_string() const;

  auto operator<=>(const Time&) const = default;

 private:
  std::chrono::microseconds since_midnight_;
};

// What a calendar and a wall clock show, with or without an offset from UTC:
// "2027-01-02T09:30:00+01:00". The same instant at two offsets is two values.
class TENURE_API DateTime {
 public:
  using Instant = std::chrono::sys_time<std::chrono::microseconds>;

  // The offset is less than 24 hours either way.
  DateTime(Date date, Time time, std::optional<std::chrono::minutes> utc_offset = std::nullopt);
  // The instant in UTC.
  explicit DateTime(Instant instant);
  static DateTime parse(std::string_view text);

  Date date() const { return date_; }
  Time time() const { return time_; }
  std::optional<std::chrono::minutes> utc_offset() const { return utc_offset_; }
  // No offset counts as UTC.
  Instant instant() const;
  std::string to_string() const;

  bool operator==(const DateTime&) const = default;
  // By instant, then by offset.
  std::strong_ordering operator<=>(const DateTime& other) const;

 private:
  Date date_;
  Time time_;
  std::optional<std::chrono::minutes> utc_offset_;
};

// A scalar of a type that Tenure does not know. It is stored, copied and printed without loss.
class TENURE_API Custom {
 public:
  // The type's name is a letter, then up to 63 letters, digits, '.', '_' or '-'. The names of
  // Tenure's own types are refused.
  Custom(std::string type_name, std::string payload);

  const std::string& type_name() const { return type_name_; }
  const std::string& payload() const { return payload_; }

  auto operator<=>(const Custom&) const = default;

 private:
  std::string type_name_;
  std::string payload_;
};

// As to_string() writes them. Bytes are quoted, with escapes: b"\x00ab".
TENURE_API std::ostream& operator<<(std::ostream& out, const Bytes& bytes);
TENURE_API std::ostream& operator<<(std::ostream& out, const Decimal& decimal);
TENURE_API std::ostream& operator<<(std::ostream& out, const Date& date);
TENURE_API std::ostream& operator<<(std::ostream& out, const Time& time);
TENURE_API std::ostream& operator<<(std::ostream& out, const DateTime& datetime);
TENURE_API std::ostream& operator<<(std::ostream& out, const Custom& custom);

}  // namespace tenure
