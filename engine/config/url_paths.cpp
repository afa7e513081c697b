#include "config/url_paths.h"

#include "layout/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>

namespace tenure::engine {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr auto file_options = std::to_array<std::string_view>({"tls_ca", "tls_cert", "tls_key"});

// `base` and `path` are percent-encoded.
std::string joined(std::string_view base, std::string_view path) {
  const bool is_absolute = path.starts_with('/') || path.starts_with("~/") ||
                           absl::StartsWithIgnoreCase(piece(path), "%2F");
  const bool is_from_windows = path.find(":/") == 1 || path.find('\\') != npos;
  if (path.empty() || is_absolute || is_from_windows) return std::string(path);
  if (path.starts_with("./")) path.remove_prefix(2);
  return cat(base, path);
}

// `place` is what stands between the scheme's colon and the options.
std::string with_store_path(std::string_view base, std::string_view scheme,
                            std::string_view place) {
  const bool is_socket = scheme == "redis+unix";
  if (!is_socket && scheme != "rocksdb") return std::string(place);
  size_t start = place.starts_with("//") ? 2 : 0;
  if (const size_t at = place.rfind('@'); start > 0 && at != npos && place[start] != '/') {
    start = at + 1;
  }
  const std::string_view path = place.substr(start);
  // Credentials that lack their "//" must not become part of a path, which messages show.
  if (is_socket && path.find_first_of(":@") < path.find('/')) return std::string(place);
  return cat(place.substr(0, start), joined(base, path));
}

}  // namespace

std::string with_paths_under(const std::filesystem::path& directory, std::string_view url) {
  const size_t colon = url.find(':');
  if (colon == npos) return std::string(url);
  const std::string base = absl::StrReplaceAll(
      (directory / "").string(),
      {{"%", "%25"}, {"?", "%3F"}, {"&", "%26"}, {"=", "%3D"}, {"@", "%40"}, {"#", "%23"}});
  const std::string scheme = absl::AsciiStrToLower(piece(url.substr(0, colon)));
  url.remove_prefix(colon + 1);
  std::string result = cat(scheme, ":", with_store_path(base, scheme, take_until(url, '?')));
  for (std::string_view separator = "?"; !url.empty(); separator = "&") {
    const std::string_view option = take_until(url, '&');
    std::string_view value = option;
    const std::string_view name = take_until(value, '=');
    const bool is_file = std::ranges::find(file_options, name) != file_options.end();
    result += is_file ? cat(separator, name, "=", joined(base, value)) : cat(separator, option);
  }
  return result;
}

}  // namespace tenure::engine
