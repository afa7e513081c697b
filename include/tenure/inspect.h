#pragma once

// Describes many objects in few round trips, for listings and tools. Nothing here writes or waits
// for a writer. Each description was true at some time during the call, but together they are no
// snapshot, and what goes away meanwhile is left out.
//
//   Inspector(domain, "sessions").describe_each(ns.names(), [](const Description& one) { ... });

#include <tenure/domain.h>
#include <tenure/export.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenure {

// What a name, or a slot of a container, holds.
struct Description {
  // The name. In a container, the index, the key or the member.
  Value key = {};
  Type type = Type::gone;
  // A container's elements, or the bytes of a string or of bytes.
  std::optional<uint64_t> size = std::nullopt;
  // A scalar's, unless it takes more than 256 bytes to store.
  std::optional<Value> value = std::nullopt;

  // Those of the tree that it is in.
  Policy policy = Policy::permanent();
  std::optional<Millis> remaining_ttl = std::nullopt;

  // The rest is about an object, which a scalar in a container and a gone element are not.

  // Whether this is an alias, or a slot of a container that does not own the object.
  bool is_reference = false;
  // Canonical names: its own, its owner's if it has one, and that of its tree's root.
  std::string canonical_name = {};
  std::string owner = {};
  std::string root = {};
  // Where its owner keeps it, as in sessions/ada/cart. The path starts at an anonymous name if a
  // step is no string or index or would have to be searched for in a large container, and it may
  // in a tree of over 512 levels.
  Uri home = {};
  TimePoint created_at = {};
  TimePoint updated_at = {};
  // The aliases, and the homes of the containers other than its owner, that hold it.
  std::vector<Uri> referrers = {};
  // Those beyond InspectOptions::most_referrers. Some of them may have expired.
  uint64_t more_referrers = 0;

  bool is_object() const { return !canonical_name.empty(); }
  bool is_container() const {
    return type == Type::list || type == Type::dict || type == Type::set;
  }
};

struct InspectOptions {
  // For each container. With zero, referrers are neither read nor counted.
  size_t most_referrers = 0;
};

// Looks into one namespace. Cheap to copy and thread-safe. Its methods throw Corruption for what
// cannot be read.
class TENURE_API Inspector {
 public:
  using Visit = std::function<void(const Description&)>;

  // Throws NotFound.
  Inspector(const Domain& domain, std::string_view namespace_name,
            const InspectOptions& options = {});

  // `name` may be an anonymous object's.
  std::optional<Description> describe(std::string_view name) const;
  // In the order given.
  void describe_each(std::span<const std::string> names, const Visit& visit) const;

  // At most `limit` entries, sorted by index or key. They are the first ones, unless it is a dict
  // or set of over 1,000. The visits end early if the container goes away. Throws TypeError for
  // anything but a container.
  void describe_entries(const Description& container, size_t limit, const Visit& visit) const;

  // From the root of the object's tree down to its owner.
  std::vector<Description> describe_owners(const Description& object) const;

 private:
  std::shared_ptr<const engine::Space> space_;
  InspectOptions options_;
};

struct NamespaceDescription {
  std::string name;
  Policy default_policy;
  uint64_t size;  // As Namespace::size.
};

// Sorted by name. It scans the store once, however many namespaces there are.
TENURE_API std::vector<NamespaceDescription> describe_namespaces(const Domain& domain);

}  // namespace tenure
