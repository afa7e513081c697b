// How the public types print. Each operator is declared in its type's own header, so that every
// translation unit that can name a type prints it in the same way.

#include "handles/handle.h"

#include <tenure/object.h>
#include <tenure/printable.h>
#include <tenure/table.h>
#include <tenure/units.h>
#include <tenure/uri.h>

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

#include <initializer_list>
#include <ostream>
#include <span>

namespace tenure {
namespace {

// `names` are in the order of the enumerators.
template <class Enum>
std::ostream& write_name(std::ostream& out, Enum value, std::initializer_list<const char*> names) {
  const auto index = static_cast<size_t>(value);
  return index < names.size() ? out << names.begin()[index] : out << index;
}

template <class Item>
std::ostream& write_list(std::ostream& out, std::span<const Item> items) {
  out << '[';
  for (const Item& item : items) out << (&item == items.data() ? "" : ", ") << item;
  return out << ']';
}

std::ostream& write_index(std::ostream& out, const std::vector<Column>& index) {
  return index.empty() ? out : write_list<Column>(out << " indexed by ", index);
}

// Unlike printable(), it never shows two texts alike.
std::string escaped(std::string_view text) {
  return printable(absl::StrReplaceAll(engine::piece(text), {{"\\", "\\\\"}}));
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Bytes& bytes) {
  return out << "b\"" << absl::CHexEscape(bytes.data) << '"';
}

std::ostream& operator<<(std::ostream& out, const Decimal& decimal) {
  return out << decimal.to_string();
}

std::ostream& operator<<(std::ostream& out, const Date& date) { return out << date.to_string(); }

std::ostream& operator<<(std::ostream& out, const Time& time) { return out << time.to_string(); }

std::ostream& operator<<(std::ostream& out, const DateTime& datetime) {
  return out << datetime.to_string();
}

std::ostream& operator<<(std::ostream& out, const Custom& custom) {
  return out << custom.type_name() << '(' << Bytes{custom.payload()} << ')';
}

std::ostream& operator<<(std::ostream& out, Type type) { return out << type_name(type); }

std::ostream& operator<<(std::ostream& out, Policy::Kind kind) {
  return write_name(out, kind, {"permanent", "ttl", "sliding", "until", "leased"});
}

std::ostream& operator<<(std::ostream& out, const Uri& uri) { return out << uri.to_string(); }

std::ostream& operator<<(std::ostream& out, const Object& object) {
  if (object.handle() == nullptr) return out << "<moved from>";
  return out << object.handle()->space().uri(object.name());
}

std::ostream& operator<<(std::ostream& out, const ExpiryStep& step) {
  return out << step.removed << (step.more_due ? " removed, more due" : " removed, no more due");
}

std::ostream& operator<<(std::ostream& out, KeyTtl::State state) {
  return write_name(out, state, {"absent", "no_deadline", "expiring"});
}

std::ostream& operator<<(std::ostream& out, const KeyTtl& ttl) {
  out << ttl.state;
  return ttl.state == KeyTtl::State::expiring ? out << " in " << format_duration(ttl.left) : out;
}

std::ostream& operator<<(std::ostream& out, Reply::Kind kind) {
  return write_name(out, kind, {"nil", "integer", "text", "status", "error", "array"});
}

std::ostream& operator<<(std::ostream& out, const Reply& reply) {
  switch (reply.kind()) {
    case Reply::Kind::nil:
      return out << "nil";
    case Reply::Kind::integer:
      return out << engine::cat(reply.integer());  // Whatever the stream's locale.
    case Reply::Kind::text:
      return out << '\'' << escaped(reply.text()) << '\'';
    case Reply::Kind::status:
      return out << '+' << escaped(reply.text());
    case Reply::Kind::error:
      return out << '-' << escaped(reply.text());
    case Reply::Kind::array:
      break;
  }
  return write_list(out, reply.items());
}

std::ostream& operator<<(std::ostream& out, const Replies& replies) {
  if (const std::optional<size_t> guard = replies.failed_guard()) {
    return out << engine::cat("guard ", *guard, " found ") << replies.found();
  }
  for (size_t i = 0; i < replies.size(); ++i) out << (i == 0 ? "" : "; ") << replies[i];
  return out;
}

std::ostream& operator<<(std::ostream& out, ColumnType type) { return out << type_name(type); }

std::ostream& operator<<(std::ostream& out, const Column& column) {
  return out << escaped(column.name()) << " (" << column.type() << ") " << column.values();
}

std::ostream& operator<<(std::ostream& out, const Frame& frame) {
  return write_index(write_list<Column>(out, frame.columns), frame.index);
}

std::ostream& operator<<(std::ostream& out, const SeriesData& series) {
  return write_index(out << series.values, series.index);
}

}  // namespace tenure
