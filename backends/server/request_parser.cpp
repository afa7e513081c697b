#include "server/request_parser.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>

namespace tenure::server {
namespace {

constexpr const char* bad_count = "invalid multibulk length";
constexpr const char* bad_length = "invalid bulk length";
constexpr const char* bad_quotes = "unbalanced quotes in request";

// Reads the number after the type byte at `at`, and moves past its line. None if that is not all
// there yet.
inline std::optional<int64_t> read_header(std::string_view input, size_t& at, const char* error) {
  constexpr size_t most_digits = 18;  // So that the number cannot overflow.
  size_t end = at + 1;
  const bool negative = end < input.size() && input[end] == '-';
  if (negative) ++end;
  const size_t first = end;
  int64_t number = 0;
  for (; end < input.size() && input[end] >= '0' && input[end] <= '9'; ++end) {
    if (end - first == most_digits) throw ProtocolError(error);
    number = (10 * number) + (input[end] - '0');
  }
  if (end + 2 > input.size()) return std::nullopt;
  if (end == first || input[end] != '\r' || input[end + 1] != '\n') throw ProtocolError(error);
  at = end + 2;
  return negative ? -number : number;
}

// Moves `at` past up to `count` bulk strings, and returns how many are still missing.
template <class Take>
size_t read_words(std::string_view input, size_t& at, size_t count, size_t most_bytes, Take take) {
  for (; count > 0 && at < input.size(); --count) {
    if (input[at] != '$') throw ProtocolError(std::string("expected '$', got '") + input[at] + "'");
    size_t start = at;
    const std::optional<int64_t> length = read_header(input, start, bad_length);
    if (!length) break;
    const auto size = static_cast<size_t>(*length);
    if (size > RequestParser::longest_word) throw ProtocolError(bad_length);
    const size_t end = start + size + 2;
    if (end > most_bytes) throw ProtocolError("the request is too large");
    if (end > input.size()) break;
    if (input[end - 2] != '\r' || input[end - 1] != '\n') throw ProtocolError(bad_length);
    take(std::string_view(input.data() + start, size));
    at = end;
  }
  return count;
}

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// Takes what follows a backslash in double quotes off `line`, which is not empty.
char take_escape(std::string_view& line) {
  const char letter = line[0];
  line.remove_prefix(1);
  if (uint8_t byte = 0;
      letter == 'x' && line.size() >= 2 &&
      std::from_chars(line.begin(), line.begin() + 2, byte, 16).ptr == line.begin() + 2) {
    line.remove_prefix(2);
    return static_cast<char>(byte);
  }
  const size_t known = std::string_view("nrtba").find(letter);
  return known == std::string_view::npos ? letter : "\n\r\t\b\a"[known];
}

// Moves the first word of `line` to the end of `out`.
void take_word(std::string_view& line, std::string& out) {
  char quote = 0;
  while (!line.empty()) {
    const char c = line[0];
    line.remove_prefix(1);
    if (quote == 0 && is_space(c)) return;
    if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (quote != 0 && c == quote) {
      if (!line.empty() && !is_space(line[0])) throw ProtocolError(bad_quotes);
      return;
    } else if (c == '\\' && quote != 0 && !line.empty() && (quote == '"' || line[0] == '\'')) {
      out += take_escape(line);
    } else {
      out += c;
    }
  }
  if (quote != 0) throw ProtocolError(bad_quotes);
}

}  // namespace

size_t RequestParser::parse(std::string_view input, size_t most_bytes,
                            std::vector<std::string_view>& words) {
  if (input.empty()) return 0;
  return is_inline(input) ? parse_inline(input, most_bytes, words)
                          : parse_array(input, most_bytes, words);
}

size_t RequestParser::parse_array(std::string_view input, size_t most_bytes,
                                  std::vector<std::string_view>& words) {
  if (words_left_ > 0) {
    words_left_ = read_words(input, checked_, words_left_, most_bytes, [](std::string_view) {});
    if (words_left_ > 0) return 0;
  }
  size_t at = 0;
  const std::optional<int64_t> count = read_header(input, at, bad_count);
  if (!count) return 0;
  if (*count > INT32_MAX) throw ProtocolError(bad_count);
  const size_t before = words.size();
  words_left_ =
      read_words(input, at, static_cast<size_t>(std::max<int64_t>(*count, 0)), most_bytes,
                 [&](std::string_view word) { words.emplace_back(word.data(), word.size()); });
  checked_ = words_left_ == 0 ? 0 : at;
  if (words_left_ == 0) return at;
  words.resize(before);
  return 0;
}

size_t RequestParser::parse_inline(std::string_view input, size_t most_bytes,
                                   std::vector<std::string_view>& words) {
  const size_t longest = std::min(most_bytes, longest_line);
  const size_t end = input.substr(0, longest).find('\n', checked_);
  if (end == std::string_view::npos) {
    if (input.size() >= longest) throw ProtocolError("too big inline request");
    checked_ = input.size();
    return 0;
  }
  checked_ = 0;
  unquoted_.clear();
  unquoted_.reserve(end);  // So that the words do not move.
  for (std::string_view line = input.substr(0, end); !line.empty();) {
    if (is_space(line[0])) {
      line.remove_prefix(1);
      continue;
    }
    const size_t start = unquoted_.size();
    take_word(line, unquoted_);
    words.push_back(std::string_view(unquoted_).substr(start));
  }
  return end + 1;
}

}  // namespace tenure::server
