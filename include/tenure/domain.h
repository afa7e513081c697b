#pragma once

#include <tenure/export.h>
#include <tenure/namespace.h>
#include <tenure/store.h>
#include <tenure/uri.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenure {

namespace engine {
class OpenDomain;
}

struct Config;

struct DomainOptions {
  // Stored when the domain is created, as permanent if none is given. Opening an existing domain
  // with a different one throws InvalidArgument.
  std::optional<Policy> default_policy = std::nullopt;
  LockOptions lock = {};
  // Runs run_gc() in the background this often, in real time.
  std::optional<Lifetime> gc_interval = std::nullopt;
  // If this is false or the store is read-only, a missing domain throws NotFound.
  bool create = true;
};

// How far reclaiming is behind. Store::stats tells the same of the store's own expiry.
struct DomainStats {
  uint64_t namespaces = 0;
  // The trees that wait for a reclaiming step: those with children or references that have expired
  // or been erased, and sliding ones that have outlived the deadline at which it was to look.
  uint64_t backlog = 0;
  // How long the first of them has waited.
  Millis lag{0};

  bool operator==(const DomainStats&) const = default;
};

// A rule of the object model that the stored data breaks.
struct Problem {
  std::string object;  // Its URI.
  std::string description;

  bool operator==(const Problem&) const = default;
};

TENURE_API std::ostream& operator<<(std::ostream& out, const Problem& problem);

// One deployment: a store, a name, and the namespaces under it. Cheap to copy and thread-safe. It
// stays open while any copy, namespace, handle, lock or lease of it lives.
//
// Domain and namespace names consist of letters, digits, '.', '_' and '-'.
class TENURE_API Domain {
 public:
  // These create a missing domain, unless `options` say otherwise. They throw InvalidArgument for a
  // bad name, for data of a newer format, and if the store may evict keys.
  static Domain open(std::string_view url, std::string_view name,
                     const DomainOptions& options = {});
  static Domain open(std::shared_ptr<Store> store, std::string_view name,
                     const DomainOptions& options = {});
  // Opens the configured domain, and creates its missing namespaces unless the store is read-only.
  static Domain open(const Config& config, const StoreOptions& store_options = {});
  // The names of a store's domains, sorted.
  static std::vector<std::string> list(Store& store);

  const std::string& name() const;
  const std::shared_ptr<Store>& store() const;
  Policy default_policy() const;
  // For namespaces created from now on. It is permanent, ttl or sliding.
  void set_default_policy(const Policy& policy) const;

  // Creates the namespace if it is missing, with `default_policy` or else the domain's. Throws
  // InvalidArgument if it exists with a different one.
  Namespace ensure_namespace(std::string_view name,
                             const std::optional<Policy>& default_policy = {}) const;
  // get_namespace() throws NotFound where find_namespace() gives none.
  Namespace get_namespace(std::string_view name) const;
  std::optional<Namespace> find_namespace(std::string_view name) const;
  // Sorted.
  std::vector<std::string> namespaces() const;
  // Removes the namespace with all that is in it. Returns whether it was there.
  bool delete_namespace(std::string_view name) const;
  // Removes the domain, and nothing else in the store.
  void destroy() const;

  // The object at a URI of this domain. Throws NotFound.
  Object resolve(std::string_view uri) const;
  // The place that a URI names, whether or not something is there. Throws NotFound for a missing
  // namespace.
  Path at(const Uri& uri) const;

  // Removes at most `limit` keys of expired and erased objects, which are invisible already, and
  // resumes where the last step stopped. Keys that belong together go together, so a limit under
  // eight may be passed by a few. Throws InvalidArgument for a limit of zero.
  ExpiryStep expire_step(size_t limit) const;

  // Changes nothing, and takes two round trips for each namespace, however much is due.
  DomainStats stats() const;

  // Does all that is due, then scans for orphaned keys and stale referrer entries. Returns how many
  // it removed; for one namespace, without the keys that the store expires by itself. Safe beside
  // writers.
  size_t run_gc() const;
  size_t run_gc(std::string_view namespace_name) const;

  // Verifies the rules of ownership and references, and changes nothing. Safe beside writers.
  std::vector<Problem> check() const;

 private:
  explicit Domain(std::shared_ptr<engine::OpenDomain> open) : open_(std::move(open)) {}

  std::shared_ptr<engine::OpenDomain> open_;
};

}  // namespace tenure
