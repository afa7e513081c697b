#pragma once

// A container type of one's own, with its live handle.

#include <tenure/standard.h>

struct Counter {
  std::map<std::string, int64_t> counts;

  bool operator==(const Counter&) const = default;
};

class LiveCounter;

// The counts are a dict of their own, so that no word can collide with the type's mark.
template <>
struct tenure::Codec<Counter> {
  using Handle = LiveCounter;
  static constexpr std::string_view name = "counter";

  static Map encode(const Counter& counter) { return {{"counts", counter.counts}}; }
  static Counter decode(const Map& map) {
    return {map.at("counts").as<std::map<std::string, int64_t>>()};
  }
};

class LiveCounter : public tenure::TypedHandle<tenure::Dict> {
 public:
  explicit LiveCounter(const tenure::Value& value)
      : TypedHandle(tenure::Codec<Counter>::name, value) {}

  int64_t add(std::string_view word, int64_t by = 1) const { return counts().increment(word, by); }
  int64_t count(std::string_view word) const {
    return counts().find(word).value_or(0).as<int64_t>();
  }

 private:
  tenure::Dict counts() const { return content().dict("counts"); }
};
