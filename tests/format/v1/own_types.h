#pragma once

// The types of one's own that the files of format 1 hold.

#include <tenure/record.h>
#include <tenure/tenure.h>

namespace tenure::test::v1 {

struct Person {
  std::string name;
  int age = 0;
  std::vector<std::string> tags = {};
  TENURE_RECORD(Person, "person", name, age, tags);

  bool operator==(const Person&) const = default;
};

struct Route {
  std::vector<int> stops;

  bool operator==(const Route&) const = default;
};

}  // namespace tenure::test::v1

template <>
struct tenure::Codec<tenure::test::v1::Route> {
  static constexpr std::string_view name = "route";

  static Array encode(const test::v1::Route& route) { return Value(route.stops).as<Array>(); }
  static test::v1::Route decode(const Array& stops) {
    return {Value(stops).as<std::vector<int>>()};
  }
};
