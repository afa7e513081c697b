// Object's methods, but for those that change a lifetime or an owner.

#include "coordination/held_lock.h"
#include "graph/settlement.h"
#include "graph/snapshot.h"
#include "handles/call.h"
#include "handles/copies.h"
#include "layout/names.h"
#include "values/element.h"

#include <tenure/dict.h>
#include <tenure/list.h>
#include <tenure/set.h>

namespace tenure {

using namespace engine;

namespace {

// The binding, checked against the store.
Call verify(Handle& handle, std::optional<Type> type = any_type) {
  return Call(handle, type, Call::Effect::reads, [](Batch&, const Binding&) {});
}

TimePoint read_time(Handle& handle, std::string_view name) {
  const Call call(handle, any_type, Call::Effect::reads, [&](Batch& batch, const Binding& self) {
    batch.add(Op::hmget, self.self.key, name, field::created);
  });
  const std::span<const Reply> fields = call[0].items();
  const std::optional<int64_t> time = to_integer(fields[fields[0].is_nil() ? 1 : 0].text());
  if (!time) throw Corruption(cat(handle.space().describe(handle.name()), " has a damaged time"));
  return TimePoint(Millis(*time));
}

// Reads what a scalar holds. For a container, only the call's binding tells anything.
Call read_value(Handle& handle, std::optional<Type> type) {
  return Call(handle, type, Call::Effect::reads, [](Batch& batch, const Binding& self) {
    batch.add(Op::hget, self.self.key, field::value);
  });
}

Value scalar_in(const Handle& handle, const Call& read) {
  return decode_stored(handle.space(), handle.name(), read[0].text());
}

}  // namespace

const std::string& Object::name() const { return handle_->name(); }

std::string Object::canonical_name() const { return verify(*handle_).binding().name; }

std::string Object::uri() const {
  const Call call = verify(*handle_);
  return handle_->space().uri(call.binding().alias.key.empty() ? call.binding().name : name());
}

bool Object::is_reference() const { return !verify(*handle_).binding().alias.key.empty(); }

std::optional<Object> Object::owner() const {
  std::optional<Object> owner;
  handle_->transact(any_type, [&](Transaction& txn, Node& self) {
    owner.reset();
    if (self.was_root()) return;
    txn.rely_on(*self.record, Record::Part::owner);
    const Node* parent = txn.node(self.was.owner);
    if (parent == nullptr)
      throw Corruption(cat(txn.space().describe(name()), " has lost its owner"));
    owner.emplace(handle_to(handle_->shared_space(), *parent));
  });
  return owner;
}

Type Object::type() const {
  const Call read = read_value(*handle_, any_type);
  return read.binding().is_container() ? read.binding().type : scalar_in(*handle_, read).type();
}

bool Object::exists() const {
  try {
    verify(*handle_);
    return true;
  } catch (const ObjectGone&) {
    return false;
  }
}

TimePoint Object::created_at() const { return read_time(*handle_, field::created); }

TimePoint Object::updated_at() const { return read_time(*handle_, field::updated); }

std::vector<std::string> Object::referrers() const {
  std::vector<std::string> names;
  handle_->transact(any_type, [&](Transaction& txn, Node& self) {
    names.clear();
    if (self.is_container()) names = referrer_names(txn, self);
  });
  return names;
}

bool Object::has_referrers() const {
  // An anonymous object lives only while it is held, and an alias is itself a referrer.
  const Call call = verify(*handle_);
  const Binding& self = call.binding();
  if (is_anonymous(self.name) || !self.alias.key.empty()) return true;
  bool is_held = false;
  handle_->transact(any_type, [&](Transaction& txn, Node& node) {
    is_held = node.is_container() && engine::has_referrers(txn, node);
  });
  return is_held;
}

Policy Object::policy() const { return verify(*handle_).binding().policy; }

std::optional<Millis> Object::remaining_ttl() const {
  const Call call(*handle_, any_type, Call::Effect::reads,
                  [](Batch& batch, const Binding& self) { batch.add(Op::pttl, self.tree().key); });
  if (call[0].integer() < 0) return std::nullopt;
  return Millis(call[0].integer());
}

Lock Object::lock(const LockOptions& options) const {
  return Lock(acquire_lock(LockTarget(handle_), options));
}

std::optional<Lock> Object::try_lock(const LockOptions& options) const {
  return try_acquire_lock(LockTarget(handle_), options);
}

Value Object::value() const { return scalar_in(*handle_, read_value(*handle_, any_scalar)); }

void Object::set_value(const Value& value) const {
  if (!value.is_scalar()) {
    throw TypeError(cat(handle_->space().describe(name()), ": set_value takes a scalar, not a ",
                        type_name(value.type()), "; assign the name instead"));
  }
  const std::string text = encode_scalar(value);
  const Call call(*handle_, any_scalar, Call::Effect::changes,
                  [&](Batch& batch, const Binding& self) {
                    batch.add(Op::hset, self.self.key, field::value, Borrowed{text});
                  });
}

Value Object::snapshot() const {
  while (true) {
    const Type type = handle_->binding()->type;
    try {
      return type == any_scalar ? value() : copy_all_levels(*handle_, type);
    } catch (const TypeError&) {
      // The name has been assigned another type, which the handle now knows.
      if (handle_->binding()->type == type) throw;
    }
  }
}

List Object::as_list() const {
  verify(*handle_, Type::list);
  return List(handle_);
}

Dict Object::as_dict() const {
  verify(*handle_, Type::dict);
  return Dict(handle_);
}

Set Object::as_set() const {
  verify(*handle_, Type::set);
  return Set(handle_);
}

Object::operator Value() const {
  const Call read = read_value(*handle_, any_type);
  if (read.binding().is_container()) return live_value(handle_, read.binding().type);
  return scalar_in(*handle_, read);
}

bool Object::operator==(const Object& other) const {
  return detail::same_object({handle_}, {other.handle_});
}

}  // namespace tenure
