#pragma once

#include <tenure/export.h>
#include <tenure/lock.h>
#include <tenure/policy.h>
#include <tenure/value.h>

#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tenure {

class Dict;
class List;
class Object;
class Set;

// Writes the URI of the handle's name(). It does not ask the store, so the object may be gone.
TENURE_API std::ostream& operator<<(std::ostream& out, const Object& object);

// A live handle to a stored object of any type.
//
// A handle caches no data, is cheap to copy, and is safe to share between threads. Each method is
// atomic across threads and processes. A handle that was fetched by name follows that name, also
// when it is assigned again; one that came from a container stays with that element's object. While
// the object is deleted or expired, every method but name() and exists() throws ObjectGone.
class TENURE_API Object {
 public:
  explicit Object(std::shared_ptr<engine::Handle> handle) : handle_(std::move(handle)) {}

  // The name that it was fetched by, or the one that it had when it was read from a container.
  const std::string& name() const;
  // The name that the data is stored under. An anonymous object's starts with '~'.
  std::string canonical_name() const;
  // Domain::resolve finds the object again by this.
  std::string uri() const;
  // Whether name() is an alias.
  bool is_reference() const;
  // The container that owns this anonymous object; none for one that has its own lifetime.
  std::optional<Object> owner() const;
  // A container's, or that of a scalar's value.
  Type type() const;
  bool exists() const;
  TimePoint created_at() const;
  // When this object itself last changed. Changes inside nested containers do not count.
  TimePoint updated_at() const;

  // The names of the aliases and live containers that hold it, sorted.
  std::vector<std::string> referrers() const;
  bool has_referrers() const;

  // The lifetime of the tree that the object is in.
  Policy policy() const;
  // None if it is permanent.
  std::optional<Millis> remaining_ttl() const;

  // These five throw LifecyclePermission on an owned object.

  // Replaces the policy and starts the clock anew, even if the policy is the same.
  void set_policy(const Policy& policy) const;
  // set_policy(ttl(lifetime)), but LifecycleError on a sliding object.
  void expire_in(Lifetime lifetime) const;
  // The same with a fixed deadline, which refresh_ttl and a scalar's reassignment keep. A time in
  // the past erases the object.
  template <class Duration>
  void expire_at(std::chrono::time_point<std::chrono::system_clock, Duration> deadline) const {
    expire_at_millis(std::chrono::duration<long double, std::milli>(deadline.time_since_epoch()));
  }
  // set_policy(permanent()).
  void persist() const;
  // Starts the clock of a ttl or sliding object anew. Does nothing to others.
  void refresh_ttl() const;

  // Makes this alias the object's own name; it keeps its policy and deadline. A former name becomes
  // an alias. Throws InvalidArgument if this is no alias, and LifecycleError while it is locked.
  void take_ownership() const;

  // Locks the canonical name. Throws LockTimeout, or InvalidArgument if this thread has the lock.
  Lock lock(const LockOptions& options = {}) const;
  // The same without waiting: none if another holder has the lock.
  std::optional<Lock> try_lock(const LockOptions& options = {}) const;

  // A scalar's value. Both throw TypeError on a container. Setting it is a change, not an
  // assignment: a ttl keeps running.
  Value value() const;
  void set_value(const Value& value) const;

  // A plain copy of all levels at one instant. Throws LimitExceeded past 20 million elements.
  Value snapshot() const;

  // These throw TypeError if it has another type.
  List as_list() const;
  Dict as_dict() const;
  Set as_set() const;

  // A scalar's value, or a live container. Storing a live container copies nothing.
  operator Value() const;

  // Whether both denote the same object now. One that is gone equals only its own copies.
  bool operator==(const Object& other) const;

 protected:
  const std::shared_ptr<engine::Handle>& handle() const { return handle_; }

 private:
  friend std::ostream& operator<<(std::ostream& out, const Object& object);

  void expire_at_millis(std::chrono::duration<long double, std::milli> since_epoch) const;

  std::shared_ptr<engine::Handle> handle_;
};

// Marks a live container as one that its new holder accepts to lose. Without it, storing an element
// that another, expiring tree owns throws LifecycleError. The mark stays with the slot: move_to
// and shallow_copy keep it, and other reads drop it. Throws TypeError on a plain value.
TENURE_API Value ref(const Value& container);

template <>
struct TENURE_API detail::Convert<Object> {
  static Object from(const Value& value);
};

}  // namespace tenure
