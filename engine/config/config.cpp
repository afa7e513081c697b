// A mistyped line can put a password anywhere, so no message here quotes a value.

#include "config/url_paths.h"
#include "layout/names.h"
#include "layout/text.h"
#include "values/characters.h"

#include <tenure/config.h>
#include <tenure/units.h>

#include <absl/strings/ascii.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace tenure {
namespace engine {
namespace {

// In bytes. Far more than any configuration, so that a wrong path fails quickly.
constexpr size_t largest_file = size_t{1} << 20;

std::string_view trimmed(std::string_view text) {
  const absl::string_view inner = absl::StripAsciiWhitespace(piece(text));
  return {inner.data(), inner.size()};
}

std::string read_text(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(largest_file + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) {
    const std::error_code cause(errno, std::generic_category());
    throw InvalidArgument(cat("cannot read ", path.string(), ": ", cause.message()));
  }
  text.resize(static_cast<size_t>(file.gcount()));
  if (text.size() > largest_file) throw LimitExceeded(cat(path.string(), " is larger than 1 MiB"));
  return text;
}

// The parser's description of a syntax error, up to where it starts to quote the file.
std::string_view without_excerpts(std::string_view description) {
  description = description.substr(0, description.find("saw "));
  const size_t quote = description.find('\'');
  if (quote < description.find("expected ")) description = description.substr(0, quote);
  return description.substr(0, description.find_last_not_of(" ,;:") + 1);
}

bool is_scope_name(std::string_view name) {
  try {
    check_scope_name("", name);
    return true;
  } catch (const Error&) {
    return false;
  }
}

// One `key = value` of the file.
class Setting {
 public:
  Setting(const std::filesystem::path& file, const toml::key& key, const toml::node& value)
      : file_(file), key_(key), value_(value) {}

  std::string_view key() const { return key_.str(); }

  std::string place() const { return cat(file_.string(), ":", key_.source().begin.line); }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InvalidArgument(cat(place(), ": ", cause));
  }

  [[noreturn]] void refuse_key(std::string_view known) const {
    refuse(cat("unknown key", is_scope_name(key()) ? cat(" '", key(), "'") : "", "; expected ",
               known));
  }

  template <class Read>
  void for_each_in_table(const Read& read) const {
    if (!value_.is_table()) refuse_value("a table");
    for (const auto& [key, value] : *value_.as_table()) read(Setting(file_, key, value));
  }

  std::string_view text(std::string_view wanted) const {
    if (!value_.is_string()) refuse_value(wanted);
    const std::string_view text = trimmed(value_.as_string()->get());
    if (text.empty()) refuse_value(wanted);
    return text;
  }

  std::string name() const {
    return parsed("a name in quotes, of ASCII letters, digits, '.', '_' and '-'", [](auto text) {
      check_scope_name("", text);
      return std::string(text);
    });
  }

  Millis duration() const {
    return parsed(R"(a duration with a unit, in quotes, such as "30s")", parse_duration);
  }

  Lifetime lifetime() const {
    return parsed(R"(a duration from 1ms to 100 years, with a unit and in quotes, such as "30s")",
                  [](auto text) { return Lifetime(parse_duration(text)); });
  }

  Policy policy() const {
    return parsed(R"("permanent", "ttl DURATION" or "sliding DURATION", where the duration has )"
                  R"(a unit and is from 1ms to 100 years, as in "sliding 30m")",
                  [](std::string_view text) {
                    const std::string_view kind = take_until(text, ' ');
                    if (kind == "ttl") return Policy::ttl(parse_duration(text));
                    if (kind == "sliding") return Policy::sliding(parse_duration(text));
                    if (kind == "permanent" && text.empty()) return Policy::permanent();
                    throw InvalidArgument("not a policy");
                  });
  }

 private:
  [[noreturn]] void refuse_value(std::string_view wanted) const {
    refuse(cat("'", key(), "' must be ", wanted));
  }

  template <class Parse>
  std::invoke_result_t<Parse, std::string_view> parsed(std::string_view wanted, Parse parse) const {
    const std::string_view given = text(wanted);
    try {
      return parse(given);
    } catch (const Error&) {
      refuse_value(wanted);
    }
  }

  const std::filesystem::path& file_;
  const toml::key& key_;
  const toml::node& value_;
};

void read_lock(const Setting& table, LockOptions& lock) {
  table.for_each_in_table([&](const Setting& setting) {
    if (setting.key() == "ttl") {
      lock.ttl = setting.lifetime();
    } else if (setting.key() == "wait") {
      lock.wait = setting.duration();
    } else {
      setting.refuse_key("ttl or wait in [lock]");
    }
  });
}

void read_namespace_table(const Setting& table, Config& config) {
  if (!is_scope_name(table.key())) {
    table.refuse("a namespace's name consists of ASCII letters, digits, '.', '_' and '-'");
  }
  std::optional<Policy>& policy = config.namespaces[std::string(table.key())];
  table.for_each_in_table([&](const Setting& setting) {
    if (setting.key() != "default_policy") setting.refuse_key("default_policy in a namespace");
    policy = setting.policy();
  });
}

void read_setting(const Setting& setting, Config& config) {
  if (setting.key() == "url") {
    config.url = setting.text("a store's URL, in quotes");
    config.url_origin = setting.place();
    if (std::ranges::any_of(config.url, absl::ascii_iscntrl)) {
      setting.refuse(R"('url' has a control character, as \t or \n gives; write paths with '/')");
    }
  } else if (setting.key() == "domain") {
    config.domain = setting.name();
  } else if (setting.key() == "default_policy") {
    config.options.default_policy = setting.policy();
  } else if (setting.key() == "gc_interval") {
    config.options.gc_interval = setting.lifetime();
  } else if (setting.key() == "lock") {
    read_lock(setting, config.options.lock);
  } else if (setting.key() == "namespaces") {
    setting.for_each_in_table([&](const Setting& table) { read_namespace_table(table, config); });
  } else {
    setting.refuse_key("url, domain, default_policy, gc_interval, [lock] or [namespaces.NAME]");
  }
}

std::string_view line_of(std::string_view text, size_t number) {
  for (; number > 1; --number) take_until(text, '\n');
  return take_until(text, '\n');
}

std::string_view advice_on(std::string_view text, std::string_view line) {
  if (const auto advice = advice_on_saved_text(text, line); !advice.empty()) return advice;
  if (line.find('\r') < line.size() - 1) return "; save it with LF or CRLF line ends, not CR";
  return "";
}

toml::table parse_file(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const toml::source_position place = error.source().begin;
    throw InvalidArgument(cat(path.string(), ":", place.line, ": not valid TOML at column ",
                              place.column, ": ", without_excerpts(error.description()),
                              advice_on(text, line_of(text, place.line))));
  }
}

}  // namespace
}  // namespace engine

Config Config::read(const std::filesystem::path& path) {
  Config config;
  for (const auto& [key, value] : engine::parse_file(path)) {
    engine::read_setting({path, key, value}, config);
  }
  config.url = engine::with_paths_under(std::filesystem::absolute(path).parent_path(), config.url);
  return config;
}

Config Config::load(const std::filesystem::path& path) {
  Config config = read(path);
  if (const char* url = std::getenv("TENURE_URL"); url != nullptr && *url != '\0') {
    config.url = url;
    config.url_origin.clear();
  }
  if (config.url.empty()) {
    throw InvalidArgument(path.string() + " has no 'url', and TENURE_URL is not set");
  }
  return config;
}

std::shared_ptr<Store> Config::open_store(const StoreOptions& store_options) const {
  try {
    return Store::open(url, store_options);
  } catch (const InvalidArgument& error) {
    if (url_origin.empty()) throw;
    throw InvalidArgument(url_origin + ": " + error.what());
  }
}

Domain Domain::open(const Config& config, const StoreOptions& store_options) {
  engine::check_scope_name("domain", config.domain);
  Domain domain = open(config.open_store(store_options), config.domain, config.options);
  for (const auto& [name, default_policy] : config.namespaces) {
    if (domain.store()->settings().read_only && !domain.find_namespace(name)) continue;
    domain.ensure_namespace(name, default_policy);
  }
  return domain;
}

}  // namespace tenure
