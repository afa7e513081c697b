#pragma once

#include <tenure/dict.h>
#include <tenure/export.h>
#include <tenure/lease.h>
#include <tenure/list.h>
#include <tenure/set.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenure {

namespace engine {
class Space;
}

// Maps names to objects. Cheap to copy and thread-safe; each method for a single name is atomic.
//
// A name is UTF-8 text of 1 to 1,024 bytes without control characters. `__x__` is reserved, and
// names that start with '~' belong to anonymous objects: they cannot be written and are not found.
//
// A method that may create a name takes the policy for that case; without one it is the namespace's
// default. Writes throw NotFound once the namespace has been deleted, and InvalidArgument for an
// `until` policy that has run out. A gone value can be stored as an element, but not under a name.
class TENURE_API Namespace {
 public:
  using Entry = std::pair<std::string, Value>;

  explicit Namespace(std::shared_ptr<engine::Space> space) : space_(std::move(space)) {}

  const std::string& name() const;
  Policy default_policy() const;
  // For names created from now on. It is permanent, ttl or sliding.
  void set_default_policy(const Policy& policy) const;

  // Assigns a name and starts its clock anew. A live container makes an alias, which takes no
  // policy. Without a policy, a scalar that replaces a scalar keeps the old one. Throws
  // ObjectReferenced if the name holds a container that is still referred to.
  void set(std::string_view name, const Value& value,
           const std::optional<Policy>& policy = {}) const;
  // Returns whether it stored the value.
  bool set_if_absent(std::string_view name, const Value& value,
                     const std::optional<Policy>& policy = {}) const;
  // Assigns all the names, or none. Throws InvalidArgument if one is given twice.
  void set_many(const std::vector<Entry>& entries, const std::optional<Policy>& policy = {}) const;

  // A scalar's value or a live container. get() throws NotFound where find() gives none.
  Value get(std::string_view name) const;
  std::optional<Value> find(std::string_view name) const;
  // Reads all the names at one instant.
  std::vector<std::optional<Value>> get_many(const std::vector<std::string>& names) const;
  // As get(), after storing `initial` if the name is absent.
  Value get_or_create(std::string_view name, const Value& initial,
                      const std::optional<Policy>& policy = {}) const;
  bool contains(std::string_view name) const;
  Path operator[](std::string_view name) const;

  // Handles that follow the name. They throw NotFound, or TypeError if it holds another type.
  Object object(std::string_view name) const;
  List list(std::string_view name) const;
  Dict dict(std::string_view name) const;
  Set set_of(std::string_view name) const;

  // Returns the new value; an absent name counts as zero. Throws TypeError unless the value is an
  // integer, and InvalidArgument on overflow.
  int64_t increment(std::string_view name, int64_t by = 1,
                    const std::optional<Policy>& policy = {}) const;

  // Replaces the value by change(value), atomically, and returns the result. `change` may run more
  // than once. It gets none for an absent name, and a snapshot for a container, so what that held
  // by reference it holds as a copy afterwards. This is a change, not an assignment: a ttl keeps
  // running, and a container that keeps its type keeps its referrers. Through an alias it must:
  // TypeError.
  Value update(std::string_view name, const std::function<Value(std::optional<Value>)>& change,
               const std::optional<Policy>& policy = {}) const;

  // Returns whether the name was there. Erasing an alias removes only the alias. Throws
  // ObjectReferenced as set() does.
  bool erase(std::string_view name) const;
  // Erases and returns the value, or none if the name is absent. A container comes back as a
  // snapshot.
  std::optional<Value> pop(std::string_view name) const;

  // As Object::lock, but the name need not exist.
  Lock lock(std::string_view name, const LockOptions& options = {}) const;
  std::optional<Lock> try_lock(std::string_view name, const LockOptions& options = {}) const;

  // `lifetime` is how long the lease's objects outlast a holder that died.
  Lease grant_lease(Lifetime lifetime) const;

  // The rest scan the store and are not atomic, though each object goes whole.

  size_t size() const;
  // Sorted.
  std::vector<std::string> names() const;
  // Erases every object, referred to or not. Locks and leases stand.
  void clear() const;
  // In no order. Yields once each name that is there throughout.
  PageIterator<Entry> begin() const;
  static std::default_sentinel_t end() { return {}; }

 private:
  std::shared_ptr<engine::Space> space_;
};

}  // namespace tenure
