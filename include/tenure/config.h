#pragma once

#include <tenure/domain.h>
#include <tenure/export.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace tenure {

// A deployment, as a TOML file describes it. Domain::open takes one.
//
//   url = "rocksdb:./data"
//   domain = "shop"
//
//   [namespaces.sessions]
//   default_policy = "sliding 30m"
struct TENURE_API Config {
  // Relative paths in the file's URL have been joined to the file's directory.
  std::string url = {};
  std::string domain = "default";
  DomainOptions options = {};
  // Each with its default policy, if it has one of its own.
  std::map<std::string, std::optional<Policy>> namespaces = {};
  // "FILE:LINE" if the URL is the file's. Clear it when you replace the URL.
  std::string url_origin = {};

  // Store::open, with `url_origin` before the message of an InvalidArgument.
  std::shared_ptr<Store> open_store(const StoreOptions& store_options = {}) const;

  // Reads the file. The environment's TENURE_URL, unless it is empty, replaces the URL and nothing
  // else. Throws InvalidArgument with the file, the line and the cause, or if neither gives a URL.
  static Config load(const std::filesystem::path& path);

  // The file alone, whatever the environment says. The URL is empty if the file has none.
  static Config read(const std::filesystem::path& path);
};

}  // namespace tenure
