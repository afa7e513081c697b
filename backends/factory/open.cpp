// Store::open: the one place that maps a URL to a backend.

#include <tenure/detail/url_claim.h>
#include <tenure/store.h>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include <array>
#include <cstdlib>
#include <filesystem>

#include "embedded/open.h"
#include "factory/option_reader.h"
#include "factory/url.h"
#include "redis/open.h"
#include "redis/tls.h"
#include "shared/open.h"

namespace tenure {
namespace factory {
namespace {

StoreSettings read_settings(OptionReader& reader, const StoreOptions& options) {
  StoreSettings settings{.clock = options.clock,
                         .on_background_error = options.on_background_error};
  reader.read_flag("read_only", settings.read_only);
  reader.read_flag("active_expiry", settings.active_expiry);
  reader.read_duration("expiry_interval", settings.expiry_interval);
  reader.read_count("expiry_step_size", 1, settings.expiry_step_size);
  return settings;
}

// A shell does not expand a tilde inside a URL.
std::string expand_home(const std::string& path) {
  const char* home = std::getenv("HOME");
  return home != nullptr && path.starts_with("~/") ? home + path.substr(1) : path;
}

// Absolute, so that the store is not lost when the program changes its directory.
std::filesystem::path file_path(const Url& url) {
  if (url.path.empty()) {
    throw InvalidArgument("the store's URL names no path: write " + url.scheme + ":PATH");
  }
  std::error_code error;
  std::filesystem::path path = std::filesystem::absolute(expand_home(url.path), error);
  if (error) throw StorageError("cannot find the working directory: " + error.message());
  return path;
}

embedded::Options read_embedded(const Url& url, OptionReader& reader, const StoreOptions& options) {
  if (!url.user.empty() || !url.password.empty()) {
    throw InvalidArgument("a " + url.scheme + ": store takes no user or password");
  }
  embedded::Options result;
  result.settings = read_settings(reader, options);
  reader.read_size("max_memory", result.max_memory);
  return result;
}

std::shared_ptr<Store> open_memory(const Url& url, const StoreOptions& options) {
  OptionReader reader(url);
  embedded::Options memory = read_embedded(url, reader, options);
  reader.refuse_the_rest();
  memory.name = url.path;
  return embedded::open(memory);
}

std::shared_ptr<Store> open_rocksdb(const Url& url, const StoreOptions& options) {
  OptionReader reader(url);
  shared::Options disk{read_embedded(url, reader, options)};
  if (reader.read_choice("sync", {"always", "every_second"}) == 0U) {
    disk.store.sync = embedded::Sync::always;
  }
  reader.read_duration("timeout", disk.timeout);
  reader.read_duration("takeover_timeout", disk.takeover_timeout);
  reader.refuse_the_rest();
  disk.store.directory = file_path(url);
  return shared::open(disk);
}

redis::Options read_redis(const Url& url, OptionReader& reader, const StoreOptions& options) {
  if (options.clock) {
    throw InvalidArgument("a Redis store cannot take a clock: its deadlines follow the server's");
  }
  redis::Options result;
  result.settings = read_settings(reader, options);
  result.user = url.user;
  result.password = url.password;
  reader.read_duration("timeout", result.timeout);
  reader.read_count("idle_connections", 0, result.idle_connections);
  result.use_replicas = result.settings.read_only;
  reader.read_flag("use_replicas", result.use_replicas);
  if (result.use_replicas && !result.settings.read_only) {
    throw InvalidArgument("URL option 'use_replicas': it needs read_only=true");
  }
  return result;
}

void read_hosts(const Url& url, uint16_t usual_port, redis::Options& server) {
  for (const Url::Host& host : url.hosts) {
    redis::Address& address =
        &host == url.hosts.data() ? server.address : server.other_addresses.emplace_back();
    address.host = host.name;
    address.port = host.port.value_or(usual_port);
  }
}

// `path` is what remains of the URL's path: nothing, "/" or "/NUMBER".
size_t read_database(const std::string& path) {
  size_t database = 0;
  if (path.size() > 1 && !absl::SimpleAtoi(path.substr(1), &database)) {
    throw InvalidArgument(
        "the store's URL needs a database number at the end of its path, as in /0");
  }
  return database;
}

std::shared_ptr<const redis::TlsContext> read_tls(OptionReader& reader) {
  redis::TlsOptions tls;
  reader.read_text("tls_ca", tls.ca_file);
  reader.read_text("tls_cert", tls.certificate_file);
  reader.read_text("tls_key", tls.key_file);
  reader.read_text("tls_server_name", tls.server_name);
  if (tls.certificate_file.empty() && !tls.key_file.empty()) {
    throw InvalidArgument("URL option 'tls_key': it needs tls_cert too");
  }
  for (std::string* file : {&tls.ca_file, &tls.certificate_file, &tls.key_file}) {
    *file = expand_home(*file);
  }
  return redis::load_tls(tls);
}

std::shared_ptr<Store> open_redis_tcp(const Url& url, const StoreOptions& options) {
  OptionReader reader(url);
  redis::Options server = read_redis(url, reader, options);
  if (url.scheme == "rediss") server.tls = read_tls(reader);
  reader.refuse_the_rest();
  read_hosts(url, server.address.port, server);
  server.database = read_database(url.path);
  return redis::open(server);
}

std::shared_ptr<Store> open_redis_sentinel(const Url& url, const StoreOptions& options) {
  constexpr uint16_t sentinel_port = 26379;
  OptionReader reader(url);
  redis::Options server = read_redis(url, reader, options);
  redis::SentinelOptions& sentinel = server.sentinel.emplace();
  reader.read_text("sentinel_user", sentinel.user);
  reader.read_text(std::string(sentinel_password_option), sentinel.password);
  reader.read_duration("failover_timeout", sentinel.failover_timeout);
  bool server_tls = false;
  reader.read_flag("tls", server_tls);
  bool sentinel_tls = server_tls;
  reader.read_flag("sentinel_tls", sentinel_tls);
  const auto tls = server_tls || sentinel_tls ? read_tls(reader) : nullptr;
  if (server_tls) server.tls = tls;
  if (sentinel_tls) sentinel.tls = tls;
  reader.refuse_the_rest();

  read_hosts(url, sentinel_port, server);
  const size_t end = std::min(url.path.find('/', 1), url.path.size());
  if (end <= 1) {
    throw InvalidArgument("the store's URL names no service: write redis+sentinel://HOST/SERVICE");
  }
  sentinel.service = url.path.substr(1, end - 1);
  server.database = read_database(url.path.substr(end));
  server.address.label = "the Redis service " + in_quotes(sentinel.service);
  return redis::open(server);
}

std::shared_ptr<Store> open_redis_unix(const Url& url, const StoreOptions& options) {
  OptionReader reader(url);
  redis::Options server = read_redis(url, reader, options);
  reader.read_count("db", 0, server.database);
  reader.refuse_the_rest();
  // Credentials without their "//" would be taken for a path, which messages show.
  if (url.path.substr(0, url.path.find('/')).find_first_of(":@") != std::string::npos) {
    throw InvalidArgument("the store's URL is malformed: write redis+unix://user:password@/PATH");
  }
  server.address.socket_path = file_path(url);
  return redis::open(server);
}

struct Scheme {
  std::string_view name;
  Url (*parse)(std::string_view);
  std::shared_ptr<Store> (*open)(const Url&, const StoreOptions&);
};

constexpr auto schemes = std::to_array<Scheme>({
    {"memory", parse_local_url, open_memory},
    {"rocksdb", parse_local_url, open_rocksdb},
    {"redis", parse_network_url, open_redis_tcp},
    {"rediss", parse_network_url, open_redis_tcp},
    {"redis+sentinel", parse_network_url, open_redis_sentinel},
    {"redis+unix", parse_local_url, open_redis_unix},
});

}  // namespace
}  // namespace factory

std::shared_ptr<Store> Store::open(std::string_view url, const StoreOptions& options) {
  const std::string text(absl::StripAsciiWhitespace({url.data(), url.size()}));
  const std::string name = factory::scheme_of(text);
  for (const factory::Scheme& scheme : factory::schemes) {
    if (scheme.name != name) continue;
    return detail::as_claimed(text, scheme.open(scheme.parse(text), options));
  }
  throw InvalidArgument(
      "the store's URL has " +
      (name.empty() ? "no scheme" : "the unknown scheme " + factory::in_quotes(name)) +
      ": write memory:, rocksdb:PATH, redis://HOST, rediss://HOST, redis+unix:PATH or "
      "redis+sentinel://HOST/SERVICE");
}

}  // namespace tenure
