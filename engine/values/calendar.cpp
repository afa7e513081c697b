// Date, Time and DateTime, and their ISO 8601 text.

#include "scanner.h"

#include <tenure/error.h>
#include <tenure/scalars.h>

#include <absl/strings/str_format.h>

namespace tenure {
namespace {

namespace chrono = std::chrono;
using namespace std::chrono_literals;
using engine::Scanner;

constexpr int last_year = 9999;

chrono::year_month_day checked_day(int year, int month, int day) {
  const chrono::year_month_day result = chrono::year(year) / month / day;
  // The chrono types wrap around, so they cannot be left to check the ranges.
  if (year < 0 || year > last_year || month < 1 || month > 12 || day < 1 || day > 31 ||
      !result.ok()) {
    throw InvalidArgument(absl::StrFormat("%04d-%02d-%02d is not a date in the years 0 to %d", year,
                                          month, day, last_year));
  }
  return result;
}

chrono::microseconds checked_time(int hour, int minute, int second, int microsecond) {
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59 ||
      microsecond < 0 || microsecond > 999'999) {
    throw InvalidArgument(absl::StrFormat("%02d:%02d:%02d.%06d is not a time of day", hour, minute,
                                          second, microsecond));
  }
  return chrono::hours(hour) + chrono::minutes(minute) + chrono::seconds(second) +
         chrono::microseconds(microsecond);
}

Date date_of(DateTime::Instant instant) {
  if (instant < chrono::sys_days(0y / 1 / 1) ||
      instant >= chrono::sys_days(chrono::year(last_year + 1) / 1 / 1)) {
    throw InvalidArgument(absl::StrFormat("the instant is not in the years 0 to %d", last_year));
  }
  return Date(chrono::floor<chrono::days>(instant));
}

Date scan_date(Scanner& scanner) {
  const int year = scanner.number_of_width(4);
  scanner.expect('-');
  const int month = scanner.number_of_width(2);
  scanner.expect('-');
  return {year, month, scanner.number_of_width(2)};
}

int scan_microseconds(Scanner& scanner) {
  constexpr size_t width = 6;
  std::string fraction(scanner.digits());
  scanner.require(!fraction.empty() && fraction.find_first_not_of('0', width) == std::string::npos);
  fraction.resize(width, '0');
  return static_cast<int>(Scanner::value_of(fraction));
}

Time scan_time(Scanner& scanner) {
  const int hour = scanner.number_of_width(2);
  scanner.expect(':');
  const int minute = scanner.number_of_width(2);
  if (!scanner.take(':')) return {hour, minute};
  const int second = scanner.number_of_width(2);
  return {hour, minute, second, scanner.take('.') ? scan_microseconds(scanner) : 0};
}

std::optional<chrono::minutes> scan_offset(Scanner& scanner) {
  if (scanner.take('Z') || scanner.take('z')) return 0min;
  const bool west = scanner.take('-');
  if (!west && !scanner.take('+')) return std::nullopt;
  const int hours = scanner.number_of_width(2);
  scanner.expect(':');
  const int minutes = scanner.number_of_width(2);
  scanner.require(minutes < 60);
  const chrono::minutes offset(hours * 60 + minutes);
  return west ? -offset : offset;
}

}  // namespace

Date::Date(int year, int month, int day) : day_(checked_day(year, month, day)) {}

Date::Date(chrono::year_month_day day)
    : Date(static_cast<int>(day.year()), static_cast<int>(static_cast<unsigned>(day.month())),
           static_cast<int>(static_cast<unsigned>(day.day()))) {}

Date Date::parse(std::string_view text) {
  Scanner scanner(text, "a date such as 2027-01-02");
  const Date date = scan_date(scanner);
  scanner.finish();
  return date;
}

std::string Date::to_string() const {
  return absl::StrFormat("%04d-%02d-%02d", static_cast<int>(day_.year()),
                         static_cast<unsigned>(day_.month()), static_cast<unsigned>(day_.day()));
}

Time::Time(int hour, int minute, int second, int microsecond)
    : since_midnight_(checked_time(hour, minute, second, microsecond)) {}

Time::Time(chrono::microseconds since_midnight) : since_midnight_(since_midnight) {
  if (since_midnight < 0us || since_midnight >= 24h) {
    throw InvalidArgument("a time of day is from 0 up to, but not including, 24 hours");
  }
}

Time Time::parse(std::string_view text) {
  Scanner scanner(text, "a time such as 09:30:00.25, in whole microseconds");
  const Time time = scan_time(scanner);
  scanner.finish();
  return time;
}

std::string Time::to_string() const {
  const chrono::hh_mm_ss parts(since_midnight_);
  std::string text = absl::StrFormat("%02d:%02d:%02d", parts.hours().count(),
                                     parts.minutes().count(), parts.seconds().count());
  if (parts.subseconds() != 0us) absl::StrAppendFormat(&text, ".%06d", parts.subseconds().count());
  return text;
}

DateTime::DateTime(Date date, Time time, std::optional<chrono::minutes> utc_offset)
    : date_(date), time_(time), utc_offset_(utc_offset) {
  if (utc_offset && (*utc_offset <= -24h || *utc_offset >= 24h)) {
    throw InvalidArgument("an offset from UTC must be less than 24 hours");
  }
}

DateTime::DateTime(Instant instant)
    : date_(date_of(instant)),
      time_(instant - chrono::floor<chrono::days>(instant)),
      utc_offset_(0min) {}

DateTime DateTime::parse(std::string_view text) {
  Scanner scanner(text, "a datetime such as 2027-01-02T09:30:00+01:00, in whole microseconds");
  const Date date = scan_date(scanner);
  scanner.require(scanner.take('T') || scanner.take('t') || scanner.take(' '));
  const Time time = scan_time(scanner);
  const std::optional<chrono::minutes> offset = scan_offset(scanner);
  scanner.finish();
  return {date, time, offset};
}

DateTime::Instant DateTime::instant() const {
  return chrono::sys_days(date_.year_month_day()) + time_.since_midnight() -
         utc_offset_.value_or(0min);
}

std::string DateTime::to_string() const {
  std::string text = date_.to_string() + 'T' + time_.to_string();
  if (!utc_offset_) return text;
  if (*utc_offset_ == 0min) return text + 'Z';
  const auto minutes = chrono::abs(*utc_offset_).count();
  absl::StrAppendFormat(&text, "%c%02d:%02d", *utc_offset_ < 0min ? '-' : '+', minutes / 60,
                        minutes % 60);
  return text;
}

std::strong_ordering DateTime::operator<=>(const DateTime& other) const {
  if (const auto order = instant() <=> other.instant(); order != 0) return order;
  return utc_offset_ <=> other.utc_offset_;
}

}  // namespace tenure
