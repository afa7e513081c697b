// Object URIs and store URLs. The first byte picks a check. No store is opened: a URL that the
// fuzzer made up could name any host or directory.

#include <tenure/uri.h>

#include <array>

#include "factory/option_reader.h"
#include "factory/url.h"
#include "target.h"

namespace tenure::fuzz {
namespace {

using factory::Url;

constexpr std::string_view secret = "Zq7Secret9x";

std::string percent_encoded(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string encoded;
  for (const unsigned char c : text) encoded += {'%', digits[c / 16], digits[c % 16]};
  return encoded;
}

void read_uri(std::string_view text) {
  const auto uri = unless<InvalidArgument, LimitExceeded>([&] { return Uri::parse(text); });
  if (!uri) return;
  require(is_printable(uri->to_string()), "a URI is written without control characters");
  require(Uri::parse(uri->to_string()) == *uri, "a URI reads back");
}

void write_uri(std::string_view steps) {
  Uri uri{"shop", "carts", "a/b %"};
  while (!steps.empty()) uri.steps.emplace_back(take_part(steps, '\n'));
  require(Uri::parse(uri.to_string()) == uri, "any bytes can be a step");
}

void read_options(const Url& url) {
  factory::OptionReader reader(url);
  bool flag = false;
  Millis duration(1);
  size_t count = 1;
  uint64_t size = 0;
  std::string text;
  reader.read_flag("read_only", flag);
  reader.read_duration("timeout", duration);
  reader.read_count("expiry_step_size", 1, count);
  reader.read_size("max_memory", size);
  reader.read_choice("sync", {"always", "every_second"});
  reader.read_text(std::string(factory::sentinel_password_option), text);
  reader.refuse_the_rest();
  require(duration >= Millis(1) && count >= 1, "an option is within its range");
}

// All that a message could show of the URL, whether it is accepted or not.
template <Url (*Parse)(std::string_view)>
std::string shown_of(const std::string& text) {
  std::string shown;
  try {
    const Url url = Parse(text);
    shown = url.path;
    for (const Url::Host& host : url.hosts) {
      require(!host.name.empty() && host.port != 0, "a host has a name and no port 0");
      shown += " " + host.name;
    }
    read_options(url);
  } catch (const InvalidArgument& error) {
    require(is_printable(error.what()), "a message has no control characters");
    shown += error.what();
  }
  return shown;
}

template <Url (*Parse)(std::string_view)>
void read_url(std::string_view text) {
  if (!factory::scheme_of(text).empty()) shown_of<Parse>(std::string(text));
}

// Three lines: a password's start and end, typed without encoding, and what follows its '@'.
template <Url (*Parse)(std::string_view)>
void hide_password(std::string_view input) {
  if (input.find(secret) != std::string_view::npos) return;
  std::string password(take_part(input, '\n'));
  password.append(secret).append(take_part(input, '\n'));
  const std::string text = "redis://user:" + password + "@" + std::string(input);
  require(shown_of<Parse>(text).find(secret) == std::string::npos, "no password is shown");
}

void encode_password(std::string_view password) {
  const std::string text = "redis://user:" + percent_encoded(password) + "@";
  require(factory::parse_network_url(text + "host").password == password &&
              factory::parse_local_url(text + "/path").password == password,
          "any bytes can be a password");
}

void run(std::string_view input) {
  constexpr std::array checks{read_uri,
                              write_uri,
                              read_url<factory::parse_network_url>,
                              read_url<factory::parse_local_url>,
                              hide_password<factory::parse_network_url>,
                              hide_password<factory::parse_local_url>,
                              encode_password};
  const unsigned choice = take_byte(input) - '0';
  checks[choice % checks.size()](input);
}

std::vector<std::string> seeds() {
  return {
      "0tenure://shop/carts/caf%C3%A9/items/-1/bool%3Atrue",
      "0carts/ann//%00",
      "1a/b\n\n%41\xff",
      "2redis://ann:p%40ss@[::1]:6379,localhost:1/3?timeout=5s&read_only=true",
      "2redis+sentinel://localhost/main/0?sentinel_password=a%26b&expiry_step_size=10",
      "3rocksdb:~/my data?sync=always&max_memory=2GiB",
      "3redis+unix://ann:pass@/run/redis.sock?password=x",
      "4p\nw\nlocalhost:6379/0?timeout=1s",
      "4a@b/\n?c#\nlocalhost",
      "5p/\n&w=\n/run/redis.sock?timeout=1s",
      "6p@ss/?#%",
  };
}

}  // namespace

Target addresses() { return {run, seeds}; }

}  // namespace tenure::fuzz
