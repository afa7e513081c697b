#include "layout/names.h"
#include "layout/text.h"
#include "values/quote.h"

#include <tenure/uri.h>

#include <absl/strings/ascii.h>
#include <uriparser/Uri.h>

namespace tenure {
namespace {

constexpr std::string_view scheme = "tenure://";

std::string decode(std::string_view part) {
  // The library lets a bad escape through, so "5%" would be text where "5%ab" is not.
  for (size_t at = part.find('%'); at != std::string_view::npos; at = part.find('%', at + 1)) {
    if (at + 2 >= part.size() || !absl::ascii_isxdigit(part[at + 1]) ||
        !absl::ascii_isxdigit(part[at + 2])) {
      throw InvalidArgument(engine::cat(engine::quote_start(part), " has a bare '%'; write %25"));
    }
  }
  std::string text(part);
  text.resize(uriUnescapeInPlaceExA(text.data(), URI_FALSE, URI_BR_DONT_TOUCH) - text.data());
  return text;
}

void append_encoded(std::string& text, std::string_view part) {
  // The library stops at a NUL.
  for (bool more = true; more;) {
    more = part.find('\0') != std::string_view::npos;
    const std::string_view run = engine::take_until(part, '\0');
    std::string encoded(3 * run.size() + 1, '\0');
    char* end = uriEscapeExA(run.begin(), run.end(), encoded.data(), URI_FALSE, URI_FALSE);
    text.append(encoded.data(), run.empty() ? encoded.data() : end).append(more ? "%00" : "");
  }
}

}  // namespace

Uri Uri::parse(std::string_view text) {
  using engine::take_until;
  if (text.find('\0') != std::string_view::npos) {
    throw InvalidArgument(
        engine::cat("the URI ", engine::quote_start(text), " has a NUL; write %00"));
  }
  Uri uri;
  if (text.starts_with(scheme)) {
    text.remove_prefix(scheme.size());
    uri.domain = decode(take_until(text, '/'));
    engine::check_scope_name("domain", uri.domain);
  }
  uri.namespace_name = decode(take_until(text, '/'));
  engine::check_scope_name("namespace", uri.namespace_name);
  if (text.empty()) return uri;

  const auto take_part = [&](bool& more) {
    more = text.find('/') != std::string_view::npos;
    return decode(take_until(text, '/'));
  };
  bool more = false;
  uri.name = take_part(more);
  engine::can_look_up(uri.name);  // For its errors: a URI may name an anonymous object.
  while (more) uri.steps.push_back(take_part(more));
  return uri;
}

std::string Uri::to_string() const {
  std::string text = domain.empty() ? "" : engine::cat(scheme, domain, "/");
  text += namespace_name;
  if (name.empty()) return text;
  append_encoded(text += '/', name);
  for (const std::string& step : steps) append_encoded(text += '/', step);
  return text;
}

}  // namespace tenure
