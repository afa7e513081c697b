#include "server/output.h"

#include <tenure/printable.h>

#include <algorithm>
#include <charconv>
#include <string>

namespace tenure::server {
namespace {

// Bytes: a type, a 64-bit number with its sign, and the end of the line.
constexpr size_t longest_header = 23;

char* end_line(char* out) {
  *out++ = '\r';
  *out++ = '\n';
  return out;
}

char* write_header(char* out, char type, int64_t number) {
  *out = type;
  return end_line(std::to_chars(out + 1, out + longest_header - 2, number).ptr);
}

}  // namespace

void Output::header(char type, int64_t number) {
  char* const start = room(longest_header).data();
  grow(static_cast<size_t>(write_header(start, type, number) - start));
}

void Output::line(char type, std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(shown, [](char c) { return c == '\r' || c == '\n'; }, ' ');
  // An error may quote a request, and clients pass it to a terminal as it is.
  if (type == '-') shown = printable(shown);
  char* out = room(shown.size() + 3).data();
  *out++ = type;
  end_line(out + shown.copy(out, shown.size()));
  grow(shown.size() + 3);
}

void Output::text(std::string_view text) {
  char* const start = room(longest_header + text.size() + 2).data();
  char* out = write_header(start, '$', static_cast<int64_t>(text.size()));
  out += text.copy(out, text.size());
  grow(static_cast<size_t>(end_line(out) - start));
}

void Output::report(std::string_view lines) {
  const std::string whole = (version == 2 ? "" : "txt:") + std::string(lines);
  header(version == 2 ? '$' : '=', static_cast<int64_t>(whole.size()));
  append(whole);
  append("\r\n");
}

void Output::reply(const Reply& reply) {
  switch (reply.kind()) {
    case Reply::Kind::nil:
      reply.form() == Reply::Form::null_array ? nil_array() : nil();
      break;
    case Reply::Kind::integer:
      integer(reply.integer());
      break;
    case Reply::Kind::text:
      version == 3 && reply.form() == Reply::Form::real ? line(',', reply.text())
                                                        : text(reply.text());
      break;
    case Reply::Kind::status:
      status(reply.text());
      break;
    case Reply::Kind::error:
      error(reply.text());
      break;
    case Reply::Kind::array:
      aggregate(reply.items(), version == 2 ? Reply::Form::plain : reply.form());
      break;
  }
}

void Output::aggregate(std::span<const Reply> items, Reply::Form form) {
  if (form == Reply::Form::map) {
    map(items.size() / 2);
  } else if (form == Reply::Form::set) {
    set(items.size());
  } else {
    array(form == Reply::Form::pairs ? items.size() / 2 : items.size());
  }
  for (size_t i = 0; i < items.size(); ++i) {
    if (form == Reply::Form::pairs && i % 2 == 0) array(2);
    reply(items[i]);
  }
}

}  // namespace tenure::server
