#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenure::factory {

// A store's URL, taken apart and percent-decoded. A mistyped URL can put its password into any
// part, so the errors here describe the fault without quoting the URL.
struct Url {
  struct Option {
    std::string name;
    std::string value;
  };

  struct Host {
    std::string name;
    std::optional<uint16_t> port;
  };

  std::string scheme;  // In lower case.
  std::string user;
  std::string password;
  std::vector<Host> hosts;
  std::string path;
  std::vector<Option> options;
};

// The one option whose value is a secret.
inline constexpr std::string_view sentinel_password_option = "sentinel_password";

// The text before the first colon, in lower case, or nothing if that cannot be a scheme.
std::string scheme_of(std::string_view text);

// SCHEME://[[user]:password@]host[:port][,host[:port]...][/path][?options]. With any one of the
// hosts it follows RFC 3986.
Url parse_network_url(std::string_view text);

// SCHEME:[//[[user]:password@]]path[?options]. The path runs to the first '?' and needs no other
// character encoded.
Url parse_local_url(std::string_view text);

// Makes `text` safe to show in a message, with quotes.
std::string in_quotes(std::string_view text);

}  // namespace tenure::factory
