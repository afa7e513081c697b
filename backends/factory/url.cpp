#include "factory/url.h"

#include <tenure/error.h>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <uriparser/Uri.h>

#include <algorithm>
#include <limits>
#include <memory>

namespace tenure::factory {
namespace {

constexpr size_t npos = std::string_view::npos;

[[noreturn]] void refuse(const std::string& reason) {
  throw InvalidArgument("the store's URL " + reason);
}

[[noreturn]] void refuse_as_malformed(const std::string& scheme) {
  refuse("is malformed: write " + scheme +
         "://[user:password@]host[:port][/db], and percent-encode any of @ / ? # % [ ] and spaces "
         "in the password");
}

std::string_view text_of(const UriTextRangeA& range) { return {range.first, range.afterLast}; }

// A '%' that is not followed by two hex digits stands for itself.
std::string decode(std::string_view encoded) {
  std::string text(encoded);
  text.resize(uriUnescapeInPlaceExA(text.data(), URI_FALSE, URI_BR_DONT_TOUCH) - text.data());
  return text;
}

// As in redis-cli, one word alone is the password.
void read_credentials(std::string_view text, Url& url) {
  const size_t colon = text.find(':');
  if (colon != npos) url.user = decode(text.substr(0, colon));
  url.password = decode(colon == npos ? text : text.substr(colon + 1));
}

// Other clients take it as an option. Here it could end up in a host, a path or another option.
void refuse_stray_password(const std::string& text) {
  if (absl::AsciiStrToLower(text).find("password=") != npos) {
    refuse("has no option 'password': a Redis store takes it as in redis://user:password@host");
  }
}

// It would be taken for one odd name in the working directory.
bool is_windows_path(std::string_view path) {
  const bool has_drive = path.find(":/") == 1 && absl::ascii_isalpha(path.front());
  return has_drive || (!path.starts_with('/') && path.find('\\') != npos);
}

// Reads the scheme and the options, and returns what lies between them.
std::string_view read_ends(std::string_view text, Url& url) {
  if (text.find('\0') != npos) refuse("holds a NUL character");
  url.scheme = scheme_of(text);
  text.remove_prefix(url.scheme.size() + 1);
  const size_t mark = text.find('?');
  const std::string_view middle = text.substr(0, mark);
  refuse_stray_password(std::string(middle.substr(middle.rfind('@') + 1)));
  if (mark == npos) return text;
  const std::string query(text.substr(mark + 1));
  if (query.find('@') != npos) {
    refuse("has an '@' after its '?': in a password write '?' as %3F, and in an option '@' as %40");
  }
  for (const auto option : absl::StrSplit(query, '&', absl::SkipEmpty())) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(option, absl::MaxSplits('=', 1));
    if (parts.first != sentinel_password_option) refuse_stray_password(std::string(option));
    url.options.push_back({decode(parts.first), decode(parts.second)});
  }
  return middle;
}

uint16_t read_port(std::string_view text) {
  uint32_t port = 0;
  if (!absl::SimpleAtoi(std::string(text), &port) || port == 0 ||
      port > std::numeric_limits<uint16_t>::max()) {
    refuse("needs a port from 1 to 65535");
  }
  return static_cast<uint16_t>(port);
}

// Takes the credentials and the host of //[credentials@]host[:port][/path].
void read_host(const std::string& text, Url& url) {
  UriUriA uri;
  if (uriParseSingleUriA(&uri, text.c_str(), nullptr) != 0) refuse_as_malformed(url.scheme);
  const std::unique_ptr<UriUriA, decltype(&uriFreeUriMembersA)> owner(&uri, uriFreeUriMembersA);
  if (uri.fragment.first != nullptr) refuse_as_malformed(url.scheme);
  read_credentials(text_of(uri.userInfo), url);
  Url::Host& host = url.hosts.emplace_back();
  host.name = decode(text_of(uri.hostText));
  if (host.name.empty()) refuse("names no host");
  if (host.name.find('\0') != npos) refuse("has a NUL character in a host");
  if (!text_of(uri.portText).empty()) host.port = read_port(text_of(uri.portText));
}

}  // namespace

std::string scheme_of(std::string_view text) {
  const auto* end = std::ranges::find_if_not(
      text, [](char c) { return absl::ascii_isalnum(c) || c == '+' || c == '-' || c == '.'; });
  if (end == text.end() || *end != ':') return "";
  return absl::AsciiStrToLower(std::string(text.begin(), end));
}

Url parse_network_url(std::string_view text) {
  Url url;
  const std::string_view middle = read_ends(text, url);
  if (!middle.starts_with("//")) refuse_as_malformed(url.scheme);
  const std::string authority(middle.substr(2, middle.find('/', 2) - 2));
  const std::string_view path = middle.substr(2 + authority.size());
  if (path.find('@') != npos) refuse_as_malformed(url.scheme);
  const size_t hosts = authority.rfind('@') + 1;
  for (const std::string& host :
       std::vector<std::string>(absl::StrSplit(authority.substr(hosts), ','))) {
    read_host("//" + authority.substr(0, hosts) + host + std::string(path), url);
  }
  url.path = decode(path);
  return url;
}

Url parse_local_url(std::string_view text) {
  Url url;
  std::string_view path = read_ends(text, url);
  if (path.starts_with("//")) {
    path.remove_prefix(2);
    if (const size_t at = path.rfind('@'); at != npos && !path.starts_with('/')) {
      read_credentials(path.substr(0, at), url);
      path.remove_prefix(at + 1);
    }
  }
  const std::string_view last_part = path.substr(path.rfind('/') + 1);
  if (last_part.find('=', last_part.find('&')) != npos) {
    refuse("has an option after '&' but no '?': write PATH?option=value, or %26 for a plain '&'");
  }
  if (url.scheme != "memory" && is_windows_path(path)) {
    refuse("has a Windows path: write one of this system, as in ./data or /var/lib/shop");
  }
  url.path = decode(path);
  if (url.path.find('\0') != npos) refuse("has a NUL character in its path");
  return url;
}

std::string in_quotes(std::string_view text) {
  constexpr size_t longest_shown = 60;
  return "'" + absl::Utf8SafeCHexEscape(std::string(text.substr(0, longest_shown))) + "'";
}

}  // namespace tenure::factory
