#pragma once

#include "quote.h"

#include <tenure/error.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace tenure::engine {

// Reads the text of a scalar from left to right. A failure is an InvalidArgument that shows the
// text and what was expected.
class Scanner {
 public:
  Scanner(std::string_view text, const char* expected)
      : text_(text), rest_(text), expected_(expected) {}

  // The caller makes sure that the number fits.
  static int64_t value_of(std::string_view digits) {
    int64_t value = 0;
    for (const char digit : digits) value = value * 10 + (digit - '0');
    return value;
  }

  // Skips `character` if it comes next.
  bool take(char character) {
    if (!rest_.starts_with(character)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // The run of digits that comes next, which may be empty.
  std::string_view digits() {
    const std::string_view run = rest_.substr(0, rest_.find_first_not_of("0123456789"));
    rest_.remove_prefix(run.size());
    return run;
  }

  int number_of_width(size_t width) {
    const std::string_view run = digits();
    require(run.size() == width);
    return static_cast<int>(value_of(run));
  }

  void expect(char character) { require(take(character)); }
  void finish() const { require(rest_.empty()); }

  void require(bool condition) const {
    if (!condition) throw InvalidArgument(quote_start(text_) + " is not " + expected_);
  }

 private:
  std::string_view text_;
  std::string_view rest_;
  const char* expected_;
};

}  // namespace tenure::engine
