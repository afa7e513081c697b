#include "layout/names.h"

#include "layout/limits.h"
#include "layout/text.h"
#include "runtime/random.h"
#include "values/characters.h"
#include "values/quote.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace tenure::engine {
namespace {

constexpr size_t id_length = 2 + 2 * token_length;

bool is_plain(char letter) {
  return absl::ascii_isalnum(letter) || letter == '.' || letter == '_' || letter == '-';
}

void check_length(std::string_view kind, std::string_view name) {
  if (name.empty()) throw InvalidArgument(cat("the ", kind, " name is empty"));
  if (name.size() > max_name_bytes) {
    throw LimitExceeded(cat("the ", kind, " name ", quote_start(name), " has ", name.size(),
                            " bytes; the limit is ", max_name_bytes));
  }
}

[[noreturn]] void refuse(std::string_view name, std::string_view reason) {
  throw InvalidArgument(cat("the object name ", quote_start(name), " ", reason));
}

void check_text(std::string_view name) {
  if (!is_utf8(name)) refuse(name, "is not UTF-8");
  unsigned char previous = 0;
  for (const unsigned char byte : name) {
    const bool c1_control = previous == 0xC2 && byte < 0xA0;
    if (byte < 0x20 || byte == 0x7F || c1_control) refuse(name, "has a control character");
    previous = byte;
  }
}

}  // namespace

void check_scope_name(std::string_view kind, std::string_view name) {
  check_length(kind, name);
  if (!std::ranges::all_of(name, is_plain)) {
    throw InvalidArgument(cat("the ", kind, " name ", quote_start(name),
                              " may have only ASCII letters, digits, '.', '_' and '-'"));
  }
}

bool can_look_up(std::string_view name) {
  check_length("object", name);
  const auto is_printable_ascii = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (!std::ranges::all_of(name, is_printable_ascii)) check_text(name);
  if (name.size() > 4 && name.starts_with("__") && name.ends_with("__")) {
    refuse(name, "is reserved");
  }
  return !is_anonymous(name);
}

void check_object_name(std::string_view name) {
  if (!can_look_up(name)) refuse(name, "starts with '~', which marks anonymous objects");
}

std::string new_id(Type type) {
  std::string id;
  id.reserve(id_length);
  id += '~';
  id += type_name(type).front();
  append_token(id);
  append_token(id);
  return id;
}

bool is_id(std::string_view text) {
  return text.size() == id_length && text[0] == '~' &&
         (text[1] == 'l' || text[1] == 'd' || text[1] == 's');
}

Type type_of_id(std::string_view id) {
  if (id[1] == 'l') return Type::list;
  return id[1] == 'd' ? Type::dict : Type::set;
}

}  // namespace tenure::engine
