#include "session.h"

#include <absl/strings/ascii.h>

#include <cstdlib>
#include <filesystem>

#include "output.h"

namespace tenure::cli {
namespace {

// Store::open ignores the space around a URL, so none may be left inside when an option is added.
std::string trimmed(const std::string& url) { return std::string(absl::StripAsciiWhitespace(url)); }

std::string store_url(const Arguments& arguments) {
  if (arguments.has("--url")) return trimmed(arguments["--url"]);
  const char* url = std::getenv("TENURE_URL");
  return url != nullptr && *url != '\0' ? trimmed(url) : "rocksdb:./tenure-data";
}

// The URL with read_only=true, in place of its own word on that.
std::string read_only(std::string url) {
  const size_t query = url.find('?');
  if (query == std::string::npos) return url + "?read_only=true";
  const size_t option = url.find("read_only=", query);
  if (option == std::string::npos) return url.insert(query + 1, "read_only=true&");
  return url.replace(option, url.find('&', option) - option, "read_only=true");
}

bool may_create_directory(std::string_view url) {
  constexpr std::string_view scheme = "rocksdb:";
  if (absl::AsciiStrToLower(std::string(url.substr(0, scheme.size()))) != scheme) return false;
  url.remove_prefix(scheme.size());
  std::error_code ignored;
  return !std::filesystem::is_directory(url.substr(0, url.find('?')), ignored);
}

std::shared_ptr<Store> open_store(const std::string& url) {
  return Store::open(
      url, {.on_background_error = [](const Error& error) { print_message(error.what()); }});
}

}  // namespace

Session::Session(const Arguments& arguments) : url_(store_url(arguments)) {
  if (arguments.has("TARGET")) target_ = Uri::parse(arguments["TARGET"]);
  if (target_.domain.empty()) {
    target_.domain = arguments.has("--domain") ? arguments["--domain"] : "default";
    // Refuses a bad domain name before a directory is made for it.
    if (arguments.has("TARGET")) Uri::parse(target_.to_string());
  } else if (arguments.has("--domain") && arguments["--domain"] != target_.domain) {
    throw InvalidArgument("the URI is in the domain " + target_.domain + ", but --domain is " +
                          arguments["--domain"]);
  }
}

std::shared_ptr<Store> Session::open_whole_store() const { return open_store(url_); }

std::shared_ptr<Store> Session::open_store_to_read() const { return open_store(read_only(url_)); }

Domain Session::open_domain(Access access) const {
  // A read-only open throws NotFound where a writable one would make the directory.
  if (access == Access::change && may_create_directory(url_)) open_store(read_only(url_));
  return Domain::open(open_store(access == Access::read ? read_only(url_) : url_), target_.domain,
                      {.create = access == Access::create});
}

Path Session::open_target(Access access) const {
  if (target_.name.empty()) {
    throw InvalidArgument(target_.namespace_name + " is a namespace; name an object in it, as in " +
                          target_.namespace_name + "/NAME");
  }
  // An element can only be made in an object that is there already.
  if (access == Access::create && !target_.steps.empty()) access = Access::change;
  const Domain domain = open_domain(access);
  if (access == Access::create) domain.ensure_namespace(target_.namespace_name);
  return domain.at(target_);
}

}  // namespace tenure::cli
