#include "coordination/held_lock.h"
#include "graph/settlement.h"
#include "graph/snapshot.h"
#include "handles/elements.h"
#include "layout/elements.h"
#include "layout/names.h"
#include "values/element.h"

#include <tenure/dict.h>
#include <tenure/list.h>
#include <tenure/set.h>

namespace tenure {

using engine::Binding;
using engine::Call;
using engine::cat;
using engine::Handle;
using engine::Node;
using engine::Transaction;
namespace field = engine::field;

namespace {

// The binding, checked against the store.
Call verify(Handle& handle, std::optional<Type> type = std::nullopt) {
  return Call(handle, type, Call::Effect::reads, [](Batch&, const Binding&) {});
}

TimePoint read_time(Handle& handle, std::string_view name) {
  const Call call(handle, std::nullopt, Call::Effect::reads,
                  [&](Batch& batch, const Binding& self) {
                    batch.add(Op::hmget, self.self.key, name, field::created);
                  });
  const std::span<const Reply> fields = call[0].items();
  const std::optional<int64_t> time = engine::to_integer(fields[fields[0].is_nil() ? 1 : 0].text());
  if (!time) throw Corruption(cat(handle.space().describe(handle.name()), " has a damaged time"));
  return TimePoint(Millis(*time));
}

// A scalar's value, or none for a container.
std::optional<Value> read_scalar(Handle& handle, std::optional<Type> type, Type& found) {
  const Call call(handle, type, Call::Effect::reads, [](Batch& batch, const Binding& self) {
    batch.add(Op::hget, self.self.key, field::value);
  });
  found = call.binding().type;
  if (call.binding().is_container()) return std::nullopt;
  return engine::decode_stored(handle.space(), handle.name(), call[0].text());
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
  handle_->transact(std::nullopt, [&](Transaction& txn, Node& self) {
    owner.reset();
    if (self.was_root()) return;
    txn.rely_on(*self.record, engine::Record::Part::owner);
    const Node* parent = txn.node(self.was.owner);
    if (parent == nullptr)
      throw Corruption(cat(txn.space().describe(name()), " has lost its owner"));
    owner.emplace(engine::handle_to(handle_->shared_space(), *parent));
  });
  return owner;
}

Type Object::type() const {
  Type type = Type::null;
  const std::optional<Value> scalar = read_scalar(*handle_, std::nullopt, type);
  return scalar ? scalar->type() : type;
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
  handle_->transact(std::nullopt, [&](Transaction& txn, Node& self) {
    names.clear();
    if (self.is_container()) names = engine::referrer_names(txn, self);
  });
  return names;
}

bool Object::has_referrers() const {
  // An anonymous object lives only while it is held, and an alias is itself a referrer.
  const Call call = verify(*handle_);
  const Binding& self = call.binding();
  if (engine::is_anonymous(self.name) || !self.alias.key.empty()) return true;
  bool is_held = false;
  handle_->transact(std::nullopt, [&](Transaction& txn, Node& node) {
    is_held = node.is_container() && engine::has_referrers(txn, node);
  });
  return is_held;
}

Policy Object::policy() const { return verify(*handle_).binding().policy; }

std::optional<Millis> Object::remaining_ttl() const {
  const Call call(*handle_, std::nullopt, Call::Effect::reads,
                  [](Batch& batch, const Binding& self) { batch.add(Op::pttl, self.tree().key); });
  if (call[0].integer() < 0) return std::nullopt;
  return Millis(call[0].integer());
}

Lock Object::lock(const LockOptions& options) const {
  return Lock(engine::acquire_lock(engine::LockTarget(handle_), options));
}

std::optional<Lock> Object::try_lock(const LockOptions& options) const {
  return engine::try_acquire_lock(engine::LockTarget(handle_), options);
}

Value Object::value() const {
  Type type = Type::null;
  return *read_scalar(*handle_, Type::null, type);
}

void Object::set_value(const Value& value) const {
  if (!value.is_scalar()) {
    throw TypeError(cat(handle_->space().describe(name()), ": set_value takes a scalar, not a ",
                        type_name(value.type()), "; assign the name instead"));
  }
  const std::string text = engine::encode_scalar(value);
  const Call call(*handle_, Type::null, Call::Effect::changes,
                  [&](Batch& batch, const Binding& self) {
                    batch.add(Op::hset, self.self.key, field::value, Borrowed{text});
                  });
}

Value Object::snapshot() const {
  while (true) {
    const Type type = handle_->binding()->type;
    try {
      return type == Type::null ? value() : engine::snapshot(*handle_, type);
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
  Type type = Type::null;
  std::optional<Value> scalar = read_scalar(*handle_, std::nullopt, type);
  return scalar ? std::move(*scalar) : engine::live_value(handle_, type);
}

bool Object::operator==(const Object& other) const {
  return detail::same_object({handle_, Type::null, false}, {other.handle_, Type::null, false});
}

size_t Container::size() const {
  return engine::read_elements(*handle(), type_, engine::size_op(type_)).count();
}

void Container::clear() const {
  const Reply* has_elements = nullptr;
  const auto ask = [&](Transaction& txn, std::string_view name) {
    has_elements = &txn.want_fact(Op::exists, txn.keys().elements(name));
    if (handle()->binding()->nests) txn.want_elements(txn.want(name), type_);
  };
  engine::transact_after(*handle(), type_, ask, [&](Transaction& txn, Node& self) {
    if (has_elements->integer() == 0) return;
    engine::clear_elements(txn, self);
    txn.changed(self);
    txn.mark_as_freeing_memory();
  });
}

Container::operator Value() const { return engine::live_value(handle(), type_); }

Value ref(const Value& container) {
  if (!container.is_live()) throw TypeError("tenure::ref takes a live list, dict or set");
  return Value(detail::Live{container.live()->handle, container.type(), true});
}

namespace detail {

Object Convert<Object>::from(const Value& value) {
  if (value.is_live()) return Object(value.live()->handle);
  throw TypeError(cat("the value is a plain ", type_name(value.type()), ", not a live container"));
}
List Convert<List>::from(const Value& value) {
  return List(engine::nested(value, Type::list, "the value"));
}
Dict Convert<Dict>::from(const Value& value) {
  return Dict(engine::nested(value, Type::dict, "the value"));
}
Set Convert<Set>::from(const Value& value) {
  return Set(engine::nested(value, Type::set, "the value"));
}

}  // namespace detail
}  // namespace tenure
