#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace tenure::cli {

// Watches JSON as it arrives, so that a document past a limit is refused without being read to its
// end or parsed. It never counts too much, and leaves bad syntax and exact counts to the library.
class JsonLimits {
 public:
  static constexpr size_t elements_in_an_assignment = 20'000'000;
  static constexpr size_t elements_in_a_change = 1'000'000;

  JsonLimits(size_t most_elements, bool typed) : most_elements_(most_elements), typed_(typed) {}

  // Takes the next part of the text, up to its first NUL. Throws LimitExceeded.
  void watch(const std::string& part);

 private:
  enum class Place : uint8_t { outside, string_start, string, escape };

  // These return how many bytes they took.
  size_t watch_outside(char byte);
  size_t watch_string(const char* text);

  size_t most_elements_;
  bool typed_;
  Place place_ = Place::outside;
  bool is_first_in_level_ = false;
  size_t elements_ = 0;
  int64_t depth_ = 0;
  // The depth of the object that may be a tag, in which brackets and commas need not mean elements.
  int64_t tag_depth_ = 0;
  int64_t string_bytes_ = 0;
};

}  // namespace tenure::cli
