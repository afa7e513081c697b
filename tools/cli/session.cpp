#include "session.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <cstdlib>
#include <filesystem>

#include "output.h"

namespace tenure::cli {
namespace {

// Store::open ignores the space around a URL, so none may be left inside when an option is added.
std::string trimmed(const std::string& url) { return std::string(absl::StripAsciiWhitespace(url)); }

Config read_config(const Arguments& arguments) {
  if (arguments.has("--config")) {
    if (arguments.has("--url")) throw InvalidArgument("give --url or --config, not both");
    return Config::read(arguments["--config"]);
  }
  constexpr const char* usual = "tenure.toml";
  std::error_code ignored;
  // A link that leads nowhere is an error, not a reason to use another store.
  return exists(std::filesystem::symlink_status(usual, ignored)) ? Config::read(usual) : Config{};
}

// None if the file's URL is the one to use.
std::optional<std::string> other_url(const Arguments& arguments, const Config& config) {
  if (arguments.has("--url")) return trimmed(arguments["--url"]);
  if (arguments.has("--config") && !config.url.empty()) return std::nullopt;
  const char* url = std::getenv("TENURE_URL");
  if (url != nullptr && *url != '\0') return trimmed(url);
  if (config.url.empty()) return "rocksdb:./tenure-data";
  return std::nullopt;
}

// The URL with this option, in place of its own word on that.
std::string with_option(std::string url, const std::string& name, const std::string& value) {
  const std::string setting = name + "=" + value;
  const size_t query = url.find('?');
  if (query == std::string::npos) return url + "?" + setting;
  const size_t option = url.find(name + "=", query);
  if (option == std::string::npos) return url.insert(query + 1, setting + "&");
  return url.replace(option, url.find('&', option) - option, setting);
}

// A replica may lack what the last command wrote, and a copy of it would lose that unnoticed.
std::string read_only(const std::string& url) {
  const bool is_redis = absl::AsciiStrToLower(url).starts_with("redis");
  return with_option(is_redis ? with_option(url, "use_replicas", "false") : url, "read_only",
                     "true");
}

bool may_create_directory(std::string_view url) {
  constexpr std::string_view scheme = "rocksdb:";
  if (absl::AsciiStrToLower(std::string(url.substr(0, scheme.size()))) != scheme) return false;
  url.remove_prefix(scheme.size());
  std::error_code ignored;
  return !std::filesystem::is_directory(url.substr(0, url.find('?')), ignored);
}

}  // namespace

Session::Session(const Arguments& arguments)
    : config_(read_config(arguments)), url_(config_.url), url_origin_(config_.url_origin) {
  if (const auto url = other_url(arguments, config_)) *this = on(*url);
  if (arguments.has("TARGET")) target_ = Uri::parse(arguments["TARGET"]);
  if (target_.domain.empty()) {
    target_.domain = arguments.has("--domain") ? arguments["--domain"] : config_.domain;
    // Refuses a bad domain name before a directory is made for it.
    Uri::parse(Uri{target_.domain, "any", ""}.to_string());
  } else if (arguments.has("--domain") && arguments["--domain"] != target_.domain) {
    throw InvalidArgument("the URI is in the domain " + target_.domain + ", but --domain is " +
                          arguments["--domain"]);
  }
  if (target_.domain != config_.domain) config_ = {};
}

Session Session::on(const std::string& url) const {
  Session other = *this;
  other.url_ = trimmed(url);
  other.url_origin_.clear();
  return other;
}

bool Session::is_in_memory() const { return absl::StartsWithIgnoreCase(url_, "memory:"); }

std::shared_ptr<Store> Session::open_store(const std::string& url) const {
  Config config;
  config.url = url;
  config.url_origin = url_origin_;
  return config.open_store(
      {.on_background_error = [](const Error& error) { print_message(error.what()); }});
}

std::shared_ptr<Store> Session::open_existing_store() const {
  // A read-only open throws NotFound where a writable one would make the directory.
  if (may_create_directory(url_)) open_store_to_read();
  return open_whole_store();
}

std::shared_ptr<Store> Session::open_whole_store() const { return open_store(url_); }

std::shared_ptr<Store> Session::open_store_to_read() const { return open_store(read_only(url_)); }

Domain Session::open_domain(Access access) const {
  DomainOptions options{.lock = config_.options.lock, .create = access == Access::create};
  if (options.create) options.default_policy = config_.options.default_policy;
  if (access == Access::read) return Domain::open(open_store_to_read(), target_.domain, options);
  return Domain::open(options.create ? open_whole_store() : open_existing_store(), target_.domain,
                      options);
}

Namespace Session::ensure_namespace(const Domain& domain) const {
  return domain.ensure_namespace(target_.namespace_name,
                                 configured_default(target_.namespace_name));
}

std::optional<Policy> Session::configured_default(const std::string& namespace_name) const {
  if (namespace_name.empty()) return config_.options.default_policy;
  const auto configured = config_.namespaces.find(namespace_name);
  return configured == config_.namespaces.end() ? std::nullopt : configured->second;
}

void Session::require_name() const {
  if (!target_.name.empty()) return;
  throw InvalidArgument(target_.namespace_name + " is a namespace; name an object in it, as in " +
                        target_.namespace_name + "/NAME");
}

Path Session::open_target(Access access) const {
  require_name();
  // An element can only be made in an object that is there already.
  if (access == Access::create && !target_.steps.empty()) access = Access::change;
  const Domain domain = open_domain(access);
  if (access == Access::create) ensure_namespace(domain);
  return domain.at(target_);
}

Object Session::holder_of_target(const Domain& domain) const {
  Uri uri = target_;
  if (!uri.steps.empty() && domain.at(uri).get().is_scalar()) uri.steps.pop_back();
  return domain.at(uri).object();
}

void Session::throw_nothing_at_target() const {
  throw NotFound("there is nothing at " + target_.to_string());
}

}  // namespace tenure::cli
