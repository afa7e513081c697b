#pragma once

// Every key and field that the engine stores. docs/format.md says what each holds.

#include "layout/text.h"

#include <string>
#include <string_view>

namespace tenure::engine {

inline constexpr int64_t format_version = 1;

// The fields of an object's record.
namespace field {
inline constexpr std::string_view head = "head";        // What it is; see layout/head.h.
inline constexpr std::string_view value = "value";      // A scalar's.
inline constexpr std::string_view created = "ctime";    // Milliseconds since the epoch.
inline constexpr std::string_view updated = "mtime";    // Absent until the first change.
inline constexpr std::string_view owner = "owner";      // The id of the container that owns it.
inline constexpr std::string_view rev = "rev";          // A new token whenever its elements change.
inline constexpr std::string_view refrev = "refrev";    // The same for its referrers.
inline constexpr std::string_view nests = "nests";      // Set if it may hold containers.
inline constexpr std::string_view tracked = "tracked";  // Set if its tree needs reclaiming.
inline constexpr std::string_view hold = "hold";        // See graph/hold.h.
// Of a domain's or a namespace's record.
inline constexpr std::string_view format = "format";
inline constexpr std::string_view policy = "policy";
inline constexpr std::string_view fence = "fence";  // The last fencing token.
inline constexpr std::string_view copy = "copy";    // See copy/target.h.
// Of a lock.
inline constexpr std::string_view holder = "holder";
inline constexpr std::string_view waiters = "waiters";
}  // namespace field

// What follows a namespace's prefix in the key of one object or tree.
namespace key_kind {
inline constexpr std::string_view record = "obj:";
inline constexpr std::string_view elements = "raw:";
inline constexpr std::string_view referrers = "ref:";
inline constexpr std::string_view members = "tree:";
inline constexpr std::string_view shared = "shared:";
inline constexpr std::string_view links = "links:";
}  // namespace key_kind

inline constexpr std::string_view domains_key = "tenure:domains";
inline std::string domain_key(std::string_view domain) {
  return cat("tenure:{", domain, "}:domain");
}
inline std::string namespaces_key(std::string_view domain) {
  return cat("tenure:{", domain, "}:namespaces");
}

// The keys of one namespace. The braces keep them in one Cluster slot.
class Keys {
 public:
  Keys(std::string_view domain, std::string_view name)
      : prefix_(cat("tenure:{", domain, ":", name, "}:")),
        settings_(cat(prefix_, "namespace")),
        due_(cat(prefix_, "due")) {}

  // It has no character that is special in a pattern.
  const std::string& prefix() const { return prefix_; }
  const std::string& settings() const { return settings_; }
  // Sorted set: the id of each tracked tree that can expire, by when to look at it next.
  const std::string& due() const { return due_; }
  // String: the token of the copy that is writing the namespace.
  std::string copy_claim() const { return cat(prefix_, "copy"); }

  std::string record(std::string_view name) const { return of(key_kind::record, name); }
  std::string elements(std::string_view name) const { return of(key_kind::elements, name); }
  std::string referrers(std::string_view name) const { return of(key_kind::referrers, name); }
  std::string lock(std::string_view name) const { return of("lock:", name); }
  // List: one token for each waiter, pushed when this holder lets go of its lock.
  std::string wake(std::string_view holder) const { return of("wake:", holder); }

  // Set: the ids of the containers that a tree's root owns, or the names tied to a lease.
  std::string members(std::string_view tree) const { return of(key_kind::members, tree); }
  // Set: those of its members that something outside the tree holds, or once held.
  std::string shared(std::string_view tree) const { return of(key_kind::shared, tree); }
  // Set: what is left outside a tree when it dies; see Link in layout/slot.h.
  std::string links(std::string_view tree) const { return of(key_kind::links, tree); }

 private:
  std::string of(std::string_view kind, std::string_view name) const {
    return cat(prefix_, kind, name);
  }

  std::string prefix_;
  std::string settings_;
  std::string due_;
};

}  // namespace tenure::engine
