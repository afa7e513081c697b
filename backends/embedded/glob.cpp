#include "embedded/glob.h"

#include <algorithm>

namespace tenure::embedded {
namespace {

// Takes the rest of a `[...]` from the pattern. One that is not closed ends with the pattern.
bool take_class(std::string_view& pattern, char letter) {
  const bool negated = pattern.starts_with('^');
  if (negated) pattern.remove_prefix(1);
  bool found = false;
  while (!pattern.empty() && pattern[0] != ']') {
    size_t length = 1;
    if (pattern[0] == '\\' && pattern.size() >= 2) {
      length = 2;
      found = found || letter == pattern[1];
    } else if (pattern.size() >= 3 && pattern[1] == '-') {
      length = 3;
      const auto [low, high] = std::minmax(pattern[0], pattern[2]);
      found = found || (letter >= low && letter <= high);
    } else {
      found = found || letter == pattern[0];
    }
    pattern.remove_prefix(length);
  }
  if (!pattern.empty()) pattern.remove_prefix(1);
  return found != negated;
}

// Takes from the pattern what stands for one letter, and says whether it matches.
bool take_one(std::string_view& pattern, char letter) {
  char wanted = pattern[0];
  pattern.remove_prefix(1);
  if (wanted == '?') return true;
  if (wanted == '[') return take_class(pattern, letter);
  if (wanted == '\\' && !pattern.empty()) {
    wanted = pattern[0];
    pattern.remove_prefix(1);
  }
  return wanted == letter;
}

}  // namespace

bool matches_glob(std::string_view pattern, std::string_view text) {
  if (text.empty()) return pattern.empty() || pattern == "*";
  // On a mismatch only the last star needs to take one more letter.
  std::string_view after_star;
  std::string_view left_by_star;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      if (pattern.empty()) return true;
      after_star = pattern;
      left_by_star = text;
    } else if (!pattern.empty() && take_one(pattern, text[0])) {
      text.remove_prefix(1);
    } else if (left_by_star.empty()) {
      return false;
    } else {
      left_by_star.remove_prefix(1);
      pattern = after_star;
      text = left_by_star;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace tenure::embedded
