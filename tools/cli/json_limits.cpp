#include "json_limits.h"

#include <tenure/value.h>

#include <cstring>

namespace tenure::cli {
namespace {

constexpr int64_t most_scalar_bytes = int64_t{256} << 20U;
// Under a tag, a string may be Base64, and a level may take several brackets.
constexpr int64_t most_tagged_bytes = most_scalar_bytes / 3 * 4 + 4;
constexpr int64_t most_typed_depth = int64_t{4} * Value::max_depth;

}  // namespace

void JsonLimits::watch(const std::string& part) {
  for (const char* next = part.c_str(); *next != '\0';) {
    next += place_ == Place::outside ? watch_outside(*next) : watch_string(next);
  }
  if (elements_ > most_elements_) {
    throw LimitExceeded("the JSON has more than " + std::to_string(most_elements_) +
                        " elements, the limit for this write");
  }
}

size_t JsonLimits::watch_outside(char byte) {
  if (byte == ',') {
    if (tag_depth_ == 0 && depth_ > 0) ++elements_;
  } else if (byte == '"') {
    place_ = Place::string_start;
    string_bytes_ = 0;
  } else if (byte == '[' || byte == '{') {
    is_first_in_level_ = byte == '{';
    // The parser, which says where, gets the documents that are only a little too deep.
    if (++depth_ > most_typed_depth) {
      throw LimitExceeded("the JSON is nested more than " + std::to_string(Value::max_depth) +
                          " levels deep");
    }
  } else if (byte == ']' || byte == '}') {
    is_first_in_level_ = false;
    if (depth_-- == tag_depth_) tag_depth_ = 0;
  }
  return 1;
}

size_t JsonLimits::watch_string(const char* text) {
  if (place_ == Place::string_start) {
    // The '$' of a tag may be written as an escape.
    const bool may_be_tag = typed_ && is_first_in_level_ && (*text == '$' || *text == '\\');
    if (may_be_tag && tag_depth_ == 0) tag_depth_ = depth_;
    is_first_in_level_ = false;
    place_ = Place::string;
  }
  if (place_ == Place::escape) {
    // An escape stands for at least one byte; the four digits of a \u are counted as they come.
    string_bytes_ += *text == 'u' ? -3 : 1;
    place_ = Place::string;
    return 1;
  }
  const size_t plain = std::strcspn(text, "\"\\");
  string_bytes_ += static_cast<int64_t>(plain);
  if (string_bytes_ > (tag_depth_ == 0 ? most_scalar_bytes : most_tagged_bytes)) {
    throw LimitExceeded("the JSON has too long a string: a scalar holds at most 256 MiB");
  }
  if (text[plain] == '\0') return plain;
  place_ = text[plain] == '"' ? Place::outside : Place::escape;
  return plain + 1;
}

}  // namespace tenure::cli
