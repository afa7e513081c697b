#pragma once

#include <tenure/config.h>

#include <cstdint>
#include <optional>
#include <string>

#include "command.h"

namespace tenure::cli {

// What a command may do to the store. Only `create` makes a directory, a domain or a namespace; for
// the others a missing one is NotFound.
enum class Access : uint8_t { read, change, create };

// The store, the domain and the TARGET that one run of the command works on.
class Session {
 public:
  // Opens nothing yet. Throws InvalidArgument.
  explicit Session(const Arguments& arguments);

  // With the domain filled in. Its namespace is empty if there is no TARGET.
  const Uri& target() const { return target_; }

  // The same, on another store.
  Session on(const std::string& url) const;

  // Whether the store ends with this process.
  bool is_in_memory() const;

  // With no domain in it.
  std::shared_ptr<Store> open_whole_store() const;
  std::shared_ptr<Store> open_existing_store() const;
  std::shared_ptr<Store> open_store_to_read() const;

  Domain open_domain(Access access) const;

  // Creates the TARGET's namespace if it is missing, with the file's default policy.
  Namespace ensure_namespace(const Domain& domain) const;

  // The file's default policy for a namespace, or for the domain if `namespace_name` is empty.
  std::optional<Policy> configured_default(const std::string& namespace_name) const;

  // Throws InvalidArgument if the TARGET is a whole namespace.
  void require_name() const;
  // The place that the TARGET names. Throws as require_name() does.
  Path open_target(Access access) const;
  // The object at the TARGET. A scalar inside a container is no object, so then that container.
  Object holder_of_target(const Domain& domain) const;
  [[noreturn]] void throw_nothing_at_target() const;

 private:
  std::shared_ptr<Store> open_store(const std::string& url) const;

  Config config_;  // Empty if the file is about another domain.
  std::string url_;
  std::string url_origin_;  // As in Config.
  Uri target_;
};

}  // namespace tenure::cli
