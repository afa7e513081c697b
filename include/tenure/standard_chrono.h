#pragma once

// The chrono types, as part of <tenure/standard.h>.
//
//   sys_time        a DateTime in UTC             sys_days, local_days, year_month_day   a Date
//   local_time      a DateTime without an offset  hh_mm_ss                               a Time
//   duration        the scalar type "duration": a count of nanoseconds, so 292 years either way
//
// Any unit reads as any other that holds it exactly; otherwise the conversion throws TypeError.

#include <tenure/codec.h>

#include <charconv>
#include <chrono>
#include <cmath>
#include <limits>
#include <ratio>
#include <string>
#include <string_view>

namespace tenure {
namespace detail {

// `count` units of From in units of To: the nearest, or none if that is out of range.
template <class To, class From>
std::optional<typename To::rep> nearest_count(typename From::rep count) {
  using Rep = typename To::rep;
  using Ratio = std::ratio_divide<typename From::period, typename To::period>;
  long double scaled = static_cast<long double>(count) * Ratio::num / Ratio::den;
  if constexpr (std::integral<Rep>) scaled = std::round(scaled);
  const auto limit = static_cast<long double>(std::numeric_limits<Rep>::max()) + 1;
  if (scaled >= std::numeric_limits<Rep>::lowest() && scaled < limit)
    return static_cast<Rep>(scaled);
  return std::nullopt;
}

template <class To, class From>
To exact_duration(From from) {
  if constexpr (std::integral<typename From::rep> && std::integral<typename To::rep>) {
    using Ratio = std::ratio_divide<typename From::period, typename To::period>;
    typename To::rep count = 0;
    if (from.count() % Ratio::den == 0 &&
        !__builtin_mul_overflow(from.count() / Ratio::den, Ratio::num, &count)) {
      return To(count);
    }
  } else {
    const auto count = nearest_count<To, From>(from.count());
    if (count && nearest_count<From, To>(*count) == from.count()) return To(*count);
  }
  throw TypeError(
      "the time or duration is too fine or too large for its new unit; times are stored in whole "
      "microseconds, so round one with std::chrono::floor");
}

template <class Rep, class Period>
inline constexpr bool is_built_in<std::chrono::duration<Rep, Period>> = true;

}  // namespace detail

template <class Rep, class Period>
struct Codec<std::chrono::duration<Rep, Period>> {
  using Duration = std::chrono::duration<Rep, Period>;
  static constexpr std::string_view name = "duration";

  static std::string encode(Duration duration) {
    return std::to_string(detail::exact_duration<std::chrono::nanoseconds>(duration).count());
  }

  static Duration decode(std::string_view text) {
    int64_t count = 0;
    std::from_chars(text.data(), text.data() + text.size(), count);
    if (std::to_string(count) != text) throw TypeError("a duration must be a count of nanoseconds");
    return detail::exact_duration<Duration>(std::chrono::nanoseconds(count));
  }
};

template <detail::OneOf<std::chrono::system_clock, std::chrono::local_t> Clock, class Duration>
struct Codec<std::chrono::time_point<Clock, Duration>> {
  using Point = std::chrono::time_point<Clock, Duration>;
  static constexpr bool is_local = std::same_as<Clock, std::chrono::local_t>;

  static Value encode(Point point) {
    const DateTime utc(DateTime::Instant(
        detail::exact_duration<std::chrono::microseconds>(point.time_since_epoch())));
    if (std::same_as<Duration, std::chrono::days>) return utc.date();
    return is_local ? DateTime(utc.date(), utc.time()) : utc;
  }

  static Point decode(const Value& value) {
    const DateTime time =
        value.type() == Type::date ? DateTime(value.as<Date>(), Time(0, 0)) : value.as<DateTime>();
    if (is_local && time.utc_offset()) {
      throw TypeError("a local_time cannot hold the offset of " + time.to_string());
    }
    return Point(detail::exact_duration<Duration>(time.instant().time_since_epoch()));
  }
};

template <>
struct Codec<std::chrono::year_month_day> {
  static Value encode(std::chrono::year_month_day day) { return Date(day); }
  static std::chrono::year_month_day decode(const Value& value) {
    return value.as<Date>().year_month_day();
  }
};

template <class Duration>
struct Codec<std::chrono::hh_mm_ss<Duration>> {
  static Value encode(const std::chrono::hh_mm_ss<Duration>& time) {
    return Time(detail::exact_duration<std::chrono::microseconds>(time.to_duration()));
  }
  static std::chrono::hh_mm_ss<Duration> decode(const Value& value) {
    return std::chrono::hh_mm_ss(
        detail::exact_duration<Duration>(value.as<Time>().since_midnight()));
  }
};

}  // namespace tenure
