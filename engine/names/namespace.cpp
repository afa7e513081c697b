// Namespace's default policy, and its methods that read or lock given names.

#include "coordination/held_lease.h"
#include "coordination/held_lock.h"
#include "layout/names.h"
#include "names/lookup.h"

#include <tenure/namespace.h>

namespace tenure {

using namespace engine;

namespace {

std::shared_ptr<Handle> handle_of(const std::shared_ptr<Space>& space, std::string_view name,
                                  std::optional<Type> type) {
  std::shared_ptr<Handle> handle = find_handle(space, name);
  if (handle == nullptr) throw_no_name(*space, name);
  const Type actual = handle->binding()->type;
  if (type && actual != *type) throw_wrong_type(*space, name, actual, *type);
  return handle;
}

}  // namespace

const std::string& Namespace::name() const { return space_->name(); }

Policy Namespace::default_policy() const {
  return space_->learn_default(
      space_->store().call(Op::hget, space_->keys().settings(), field::policy)[0]);
}

void Namespace::set_default_policy(const Policy& policy) const {
  check_default_policy(policy);
  transact(*space_, "", [&](Transaction& txn) {
    txn.default_policy();
    txn.write(Op::hset, txn.keys().settings(), field::policy, encode_policy(policy));
  });
  default_policy();  // So that the next write guesses right.
}

Value Namespace::get(std::string_view name) const {
  std::optional<Value> value = find(name);
  if (!value) throw_no_name(*space_, name);
  return std::move(*value);
}

std::optional<Value> Namespace::find(std::string_view name) const { return look_up(space_, name); }

std::vector<std::optional<Value>> Namespace::get_many(const std::vector<std::string>& names) const {
  return look_up(space_, names);
}

bool Namespace::contains(std::string_view name) const {
  if (!can_look_up(name)) return false;
  std::vector<std::string> names{std::string(name)};
  keep_present(*space_, names);
  return !names.empty();
}

Object Namespace::object(std::string_view name) const {
  return Object(handle_of(space_, name, any_type));
}

List Namespace::list(std::string_view name) const {
  return List(handle_of(space_, name, Type::list));
}

Dict Namespace::dict(std::string_view name) const {
  return Dict(handle_of(space_, name, Type::dict));
}

Set Namespace::set_of(std::string_view name) const {
  return Set(handle_of(space_, name, Type::set));
}

Lock Namespace::lock(std::string_view name, const LockOptions& options) const {
  return Lock(acquire_lock(LockTarget(space_, name), options));
}

std::optional<Lock> Namespace::try_lock(std::string_view name, const LockOptions& options) const {
  return try_acquire_lock(LockTarget(space_, name), options);
}

Lease Namespace::grant_lease(Lifetime lifetime) const {
  return Lease(std::make_unique<HeldLease>(space_, lifetime.millis()));
}

}  // namespace tenure
