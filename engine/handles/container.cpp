// What lists, dicts and sets have in common, and their ways into and out of a Value.

#include "handles/call.h"
#include "handles/elements.h"
#include "handles/read_ahead.h"
#include "handles/slot_errors.h"
#include "layout/elements.h"

#include <tenure/dict.h>
#include <tenure/list.h>
#include <tenure/set.h>

namespace tenure {

using namespace engine;

size_t Container::size() const { return read_elements(*handle(), type_, size_op(type_)).count(); }

void Container::clear() const {
  const Reply* has_elements = nullptr;
  const auto ask = [&](Transaction& txn, std::string_view name) {
    has_elements = &txn.want_fact(Op::exists, txn.keys().elements(name));
    if (handle()->binding()->nests) txn.want_elements(txn.want(name), type_);
  };
  transact_after(*handle(), type_, ask, [&](Transaction& txn, Node& self) {
    if (has_elements->integer() == 0) return;
    clear_elements(txn, self);
    txn.changed(self);
    txn.mark_as_freeing_memory();
  });
}

Container::operator Value() const { return live_value(handle(), type_); }

Value ref(const Value& container) {
  if (!container.is_live()) throw TypeError("tenure::ref takes a live list, dict or set");
  return Value(
      detail::Live{.handle = container.live()->handle, .type = container.type(), .loose = true});
}

namespace detail {

Object Convert<Object>::from(const Value& value) {
  if (value.is_live()) return Object(value.live()->handle);
  if (value.is_gone()) throw ObjectGone("the value has expired");
  throw TypeError(cat("the value is a plain ", type_name(value.type()), ", not a live container"));
}
List Convert<List>::from(const Value& value) {
  return List(live_container(value, Type::list, "the value"));
}
Dict Convert<Dict>::from(const Value& value) {
  return Dict(live_container(value, Type::dict, "the value"));
}
Set Convert<Set>::from(const Value& value) {
  return Set(live_container(value, Type::set, "the value"));
}

}  // namespace detail
}  // namespace tenure
