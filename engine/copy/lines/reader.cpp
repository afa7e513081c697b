#include "copy/lines/reader.h"

#include "copy/lines/scalars.h"
#include "copy/lines/words.h"
#include "layout/names.h"
#include "layout/text.h"
#include "values/element.h"
#include "values/quote.h"

#include <tenure/json.h>

#include <absl/strings/ascii.h>

#include <algorithm>
#include <istream>

namespace tenure::engine::lines {
namespace {

constexpr size_t block_bytes = size_t{64} << 10;
// A file of another kind is refused without being read to its end.
constexpr size_t longest_first_line = size_t{64} << 10;
// A key and a value of the largest size, in which each byte takes an escape of six.
constexpr size_t longest_line = (12 * max_scalar_bytes) + (size_t{1} << 20);

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

[[noreturn]] void refuse_field(std::string_view name, std::string_view problem) {
  throw InvalidArgument(cat("the field ", quote_start(name), " ", problem));
}

const Map& object_of(const Value& json) {
  if (json.type() != Type::dict) throw InvalidArgument("expected a JSON object");
  return json.as<Map>();
}

auto find_field(const Map& map, std::string_view name) {
  return std::ranges::find_if(
      map, [&](const Map::value_type& field) { return field.first.as<std::string>() == name; });
}

}  // namespace

Fields::Fields(const Value& object) : map_(object_of(object)) {}

bool Fields::has(std::string_view name) const { return find_field(map_, name) != map_.end(); }

const Value& Fields::take(std::string_view name) {
  const auto field = find_field(map_, name);
  if (field == map_.end()) refuse_field(name, "is missing");
  return *taken_.emplace_back(&field->second);
}

const std::string& Fields::take_text(std::string_view name) {
  const Value& value = take(name);
  if (value.type() != Type::string) refuse_field(name, "must be a string");
  return value.as<std::string>();
}

const std::string& Fields::take_id(std::string_view name) {
  const std::string& id = take_text(name);
  const auto is_allowed = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (!is_id(id) || !std::all_of(id.begin() + 1, id.end(), is_allowed)) {
    refuse_field(name, "must be an id: ~l, ~d or ~s, then 22 letters, digits, '-' or '_'");
  }
  return id;
}

int64_t Fields::take_integer(std::string_view name) {
  const Value value = scalar_from_json(take(name));
  if (value.type() != Type::integer) refuse_field(name, "must be an integer");
  return value.as<int64_t>();
}

int64_t Fields::take_deadline() {
  if (!has(key::expires_at)) return -1;
  // The due index holds deadlines as doubles.
  constexpr int64_t latest = int64_t{1} << 53;
  const int64_t deadline = take_integer(key::expires_at);
  if (deadline < 0 || deadline > latest) refuse_field(key::expires_at, "must be from 0 to 2^53");
  return deadline;
}

void Fields::require_all_taken() const {
  for (const auto& [name, value] : map_) {
    if (std::ranges::find(taken_, &value) != taken_.end()) continue;
    refuse_field(name.as<std::string>(), "does not belong here");
  }
}

LineReader::LineReader(std::istream& in, std::string_view name)
    : in_(in), name_(name), block_(block_bytes, '\0') {
  if (in.fail()) throw InvalidArgument(cat(name, " cannot be read"));
}

std::optional<Value> LineReader::next() {
  while (read_line()) {
    if (line_.starts_with(byte_order_mark)) line_.erase(0, byte_order_mark.size());
    if (line_.find_first_not_of(" \t\r") == std::string::npos) continue;
    ++count_;
    return parse_line();
  }
  return std::nullopt;
}

bool LineReader::read_line() {
  if (unread_.empty() && !read_block()) return false;
  ++number_;
  line_.clear();
  do {
    has_newline_ = unread_.find('\n') != std::string_view::npos;
    const std::string_view part = take_until(unread_, '\n');
    line_ += part;
    if (part.find('\0') != std::string_view::npos) {
      throw InvalidArgument("a NUL byte; an export is UTF-8 text, not UTF-16 and not compressed");
    }
    if (count_ == 0 && line_.size() > longest_first_line) {
      throw InvalidArgument("this is not the first line of an export from Tenure");
    }
    if (line_.size() > longest_line) throw LimitExceeded("the line is longer than 3 GiB");
  } while (!has_newline_ && read_block());
  return true;
}

// From the buffer, so that the end is no error whatever exceptions the stream was told to throw.
bool LineReader::read_block() {
  try {
    const std::streamsize size = in_.rdbuf()->sgetn(block_.data(), std::ssize(block_));
    unread_ = {block_.data(), static_cast<size_t>(size)};
  } catch (const std::ios_base::failure& error) {
    throw StorageError(cat(name_, " cannot be read: ", error.code().message()));
  }
  return !unread_.empty();
}

Value LineReader::parse_line() const {
  try {
    return from_json(line_);
  } catch (const InvalidArgument& error) {
    if (has_newline_ && absl::StripAsciiWhitespace(line_) == "{") {
      throw InvalidArgument("each JSON object must be on one line, as jq -c writes it");
    }
    std::string_view cause = error.what();
    cause.remove_prefix(std::min(cause.find("column"), cause.size()));
    throw InvalidArgument(
        cat(has_newline_ ? "" : "the export may be cut short: ", "bad JSON at ", cause));
  }
}

void LineReader::fail(int64_t line, std::string_view cause) const {
  throw InvalidArgument(placed(line, cause));
}

std::string LineReader::placed(int64_t line, std::string_view cause) const {
  return cat(name_, ", line ", std::max<int64_t>(line, 1), ": ", cause);
}

}  // namespace tenure::engine::lines
