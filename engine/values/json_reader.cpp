// Builds a Value from the events of nlohmann's parser, which neither recurses nor builds a tree of
// its own.

#include "characters.h"
#include "json_forms.h"
#include "quote.h"

#include <tenure/json.h>

#include <absl/strings/str_cat.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <istream>
#include <streambuf>

namespace tenure {
namespace engine {
namespace {

// The parser refuses a number beyond the range of its floating-point type, so that is the widest.
using Json =
    nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t, long double>;
constexpr int number_overflow_error = 406;

// In typed JSON a level of dicts can take three levels, and a level of tuples two.
constexpr size_t most_typed_levels = 3 * Value::max_depth + 2 * Value::max_tuple_depth + 2;

// Gives the parser the text, and us how far it has read.
class Source final : public std::streambuf {
 public:
  explicit Source(std::string_view text) : text_(text) {
    char* begin = const_cast<char*>(std::to_address(text.begin()));
    setg(begin, begin, begin + text.size());
  }

  size_t offset() const { return static_cast<size_t>(gptr() - eback()); }

  // Places a problem at the last of the first `offset` bytes. Columns count characters.
  std::string describe(size_t offset, const std::string& problem) const {
    const std::string_view before = text_.substr(0, std::max<size_t>(offset, 1) - 1);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto starts_character = [](char c) { return (c & 0xc0) != 0x80; };
    return absl::StrCat("JSON at line ", std::ranges::count(before, '\n') + 1, ", column ",
                        std::ranges::count_if(line, starts_character) + 1, ": ", problem);
  }

  // The text from that same byte on, and any advice, for a message.
  std::string excerpt(size_t offset) const {
    if (offset == 0 || offset > text_.size()) return "";
    const std::string_view rest = text_.substr(offset - 1);
    // The byte before, which may be a backslash, and one character.
    const std::string_view near = text_.substr(std::max<size_t>(offset, 2) - 2, 4);
    return (", at " + quote_start(rest.substr(0, rest.find_first_of("\r\n", 1))))
        .append(advice_on_saved_text(text_, near));
  }

 private:
  std::string_view text_;
};

class ValueBuilder {
 public:
  ValueBuilder(const Source& source, const JsonOptions& options)
      : source_(source), typed_(options.typed) {}

  Value result() && { return std::move(result_); }

  bool null() { return add(nullptr); }
  bool boolean(bool flag) { return add(flag); }
  // Only numbers with a minus sign come here.
  bool number_integer(int64_t number) { return add(number == 0 ? read_number("-0") : number); }
  bool number_unsigned(uint64_t number) {
    return add(std::in_range<int64_t>(number) ? number : read_number(std::to_string(number)));
  }
  bool number_float(long double /*rounded*/, std::string text) {
    // The parser has put the locale's decimal point in.
    const size_t point = text.find_first_not_of("0123456789+-eE");
    if (point != std::string::npos) text[point] = '.';
    return add(placed("", [&] { return read_number(text); }));
  }
  bool string(const std::string& text) { return add(text); }
  static bool binary(const Json::binary_t& /*never_in_json*/) { return false; }

  bool start_object(size_t /*size*/) { return open(Kind::object); }
  bool key(const std::string& text) {
    open_.back().entries.push_back({text, Value(), source_.offset()});
    return true;
  }
  bool end_object() {
    Level level = close();
    if (typed_ && level.entries.size() == 1 && is_tag(level.entries[0].key.as<std::string>())) {
      const auto& tag = level.entries[0].key.as<std::string>();
      return add(placed("bad " + tag + ": ",
                        [&] { return untag(tag, std::move(level.entries[0].value)); }));
    }
    Map map = to_map(std::move(level.entries));
    if (typed_ && map.contains(dict_tag)) fail(source_.offset(), "$dict must be the only key");
    return add(std::move(map));
  }

  bool start_array(size_t /*size*/) {
    if (!typed_ || open_.empty()) return open(Kind::array);
    const Level& parent = open_.back();
    if (parent.kind == Kind::pairs) return open(Kind::pair);
    const bool tagged = parent.kind == Kind::object && parent.entries.back().key == dict_tag;
    return open(tagged ? Kind::pairs : Kind::array);
  }
  bool end_array() {
    Level level = close();
    if (level.kind == Kind::array) return add(Array(std::move(level.elements)));
    if (level.kind == Kind::pairs) return add(to_map(std::move(level.entries)));
    if (level.elements.size() != 2 || !level.elements[0].is_scalar()) fail_pair();
    open_.back().entries.push_back(
        {std::move(level.elements[0]), std::move(level.elements[1]), source_.offset()});
    return true;
  }

  bool parse_error(size_t offset, const std::string& /*token*/, const Json::exception& error) {
    if (error.id == number_overflow_error) {
      fail(offset, R"(the number is too large; write it as typed JSON: {"$decimal": "..."})");
    }
    // The message is "WHERE - CAUSE; last read: INPUT", and the input may be long or unprintable.
    std::string_view cause = error.what();
    if (const size_t dash = cause.find(" - "); dash != cause.npos) cause.remove_prefix(dash + 3);
    fail(offset, std::string(cause.substr(0, cause.find("; last read"))) + source_.excerpt(offset));
  }

 private:
  // `pairs` and `pair` are the two levels of arrays under a $dict. They become no Value, so a dict
  // is as deep with a tag as without.
  enum class Kind : uint8_t { array, object, pairs, pair };

  struct Entry {
    Value key;
    Value value;
    size_t offset;
  };

  struct Level {
    Kind kind;
    std::vector<Value> elements = {};
    std::vector<Entry> entries = {};
  };

  [[noreturn]] void fail(size_t offset, const std::string& problem) const {
    throw InvalidArgument(source_.describe(offset, problem));
  }

  [[noreturn]] void fail_pair() const {
    fail(source_.offset(), "bad $dict: expected [key, value], with a scalar as the key");
  }

  // Gives the errors of `read` a position.
  template <class Read>
  Value placed(const std::string& prefix, Read read) const {
    try {
      return read();
    } catch (const InvalidArgument& error) {
      fail(source_.offset(), prefix + error.what());
    } catch (const TypeError& error) {
      fail(source_.offset(), prefix + error.what());
    }
  }

  bool open(Kind kind) {
    if (open_.size() >= (typed_ ? most_typed_levels : size_t{Value::max_depth})) {
      throw LimitExceeded(source_.describe(
          source_.offset(), absl::StrCat("nested more than ", Value::max_depth, " levels deep")));
    }
    open_.push_back({kind});
    return true;
  }

  Level close() {
    Level level = std::move(open_.back());
    open_.pop_back();
    return level;
  }

  bool add(Value value) {
    if (open_.empty()) {
      result_ = std::move(value);
    } else if (open_.back().kind == Kind::object) {
      open_.back().entries.back().value = std::move(value);
    } else if (open_.back().kind == Kind::pairs) {
      fail_pair();
    } else {
      open_.back().elements.push_back(std::move(value));
    }
    return true;
  }

  // A repeated key is refused, because keeping either value would lose the other.
  Map to_map(std::vector<Entry> entries) const {
    std::ranges::sort(entries, std::less(), &Entry::key);
    const auto twice = std::ranges::adjacent_find(entries, std::equal_to(), &Entry::key);
    if (twice != entries.end()) {
      fail(std::max(twice[0].offset, twice[1].offset),
           "the key " + to_json(twice->key) + " appears twice");
    }
    std::vector<Map::value_type> sorted;
    sorted.reserve(entries.size());
    for (Entry& entry : entries) sorted.emplace_back(std::move(entry.key), std::move(entry.value));
    return Map(std::move(sorted));
  }

  const Source& source_;
  bool typed_;
  std::vector<Level> open_;
  Value result_;
};

}  // namespace
}  // namespace engine

Value from_json(std::string_view text, const JsonOptions& options) {
  engine::Source source(text);
  // The parser would take a NUL for the end, and drop the rest in silence.
  if (const size_t nul = text.find('\0'); nul != std::string_view::npos) {
    throw InvalidArgument(
        source.describe(nul + 1, "a NUL byte; JSON must be saved as UTF-8, not UTF-16 or UTF-32"));
  }
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    throw InvalidArgument(source.describe(text.size() + 1, "unexpected end of input; it is empty"));
  }
  engine::ValueBuilder builder(source, options);
  std::istream stream(&source);
  engine::Json::sax_parse(stream, &builder);
  return std::move(builder).result();
}

}  // namespace tenure
