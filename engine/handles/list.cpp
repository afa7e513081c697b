// List's methods that work by position.

#include "graph/snapshot.h"
#include "handles/elements.h"
#include "handles/list_slots.h"
#include "handles/scan.h"
#include "layout/limits.h"
#include "layout/slot.h"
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
using engine::Plan;
using engine::slot_at;
using engine::Transaction;

namespace {

size_t push(Handle& handle, Op op, Plan& plan) {
  if (plan.is_flat()) {
    return Call(handle, Type::list, Call::Effect::changes,
                [&](Batch& batch, const Binding& self) {
                  batch.add(op, Borrowed{self.elements_key}, plan.texts());
                })
        .count();
  }
  size_t size = 0;
  handle.transact(Type::list, [&](Transaction& txn, Node& self) {
    plan.attach(txn, self);
    txn.count_reply(txn.write(op, txn.keys().elements(self.was.name), plan.texts()), size);
    txn.changed(self);
  });
  return size;
}

size_t push_one(Handle& handle, Op op, const Value& value) {
  if (!value.is_scalar()) {
    Plan plan(handle.space(), handle.name(), engine::max_write_elements);
    plan.add_element(value);
    return push(handle, op, plan);
  }
  const std::string text = engine::encode_scalar(value);
  return Call(handle, Type::list, Call::Effect::changes,
              [&](Batch& batch, const Binding& self) {
                batch.add(op, Borrowed{self.elements_key}, Borrowed{text});
              })
      .count();
}

}  // namespace

std::optional<Value> List::find(int64_t index) const {
  return engine::read_slot(*handle(), Type::list, Op::lindex, cat(index));
}

Value List::get(int64_t index) const {
  std::optional<Value> value = find(index);
  if (!value) engine::throw_no_index(handle()->space(), name(), index);
  return std::move(*value);
}

List List::list(int64_t index) const {
  return List(engine::nested(get(index), Type::list, *handle(), index));
}

Dict List::dict(int64_t index) const {
  return Dict(engine::nested(get(index), Type::dict, *handle(), index));
}

Set List::set_of(int64_t index) const {
  return Set(engine::nested(get(index), Type::set, *handle(), index));
}

void List::set(int64_t index, const Value& value) const {
  Plan plan(handle()->space(), name(), engine::max_write_elements);
  plan.add_element(value);
  if (plan.is_flat()) {
    const Call call(*handle(), Type::list, Call::Effect::changes,
                    [&](Batch& batch, const Binding& self) {
                      engine::guard_scalar_at(batch, self.elements_key, index);
                      batch.add(Op::lset, self.elements_key, index, Borrowed{plan.texts()[0]});
                    });
    if (!call.refused()) return;
    if (call.found().is_nil()) engine::throw_no_index(handle()->space(), name(), index);
  }
  handle()->transact(Type::list, [&](Transaction& txn, Node& self) {
    const Reply& old = slot_at(txn, self, index);
    plan.attach(txn, self);
    txn.release(self, {&old, 1});
    txn.write(Op::lset, txn.keys().elements(self.was.name), index, plan.texts()[0]);
    txn.changed(self);
  });
}

Array List::slice(int64_t start, int64_t stop) const {
  if (stop == 0) {
    size();  // An empty slice of a dead list still throws.
    return {};
  }
  // LRANGE includes its last index.
  const int64_t last = std::max(stop, std::numeric_limits<int64_t>::min() + 1) - 1;
  Array elements;
  engine::read_slots(
      *handle(), Type::list,
      [&](Batch& batch, std::string_view key) { batch.add(Op::lrange, key, start, last); },
      [&](const Reply& slots, const engine::SlotValues& values) {
        elements = engine::assemble(Type::list, slots.items(), values).as<Array>();
      });
  return elements;
}

Array List::shallow_copy() const {
  return engine::shallow_copy(*handle(), Type::list, engine::Marks::keep).as<Array>();
}

Array List::snapshot() const { return engine::snapshot(*handle(), Type::list).as<Array>(); }

size_t List::push_back(const Value& value) const { return push_one(*handle(), Op::rpush, value); }

size_t List::push_front(const Value& value) const { return push_one(*handle(), Op::lpush, value); }

size_t List::extend(const Array& values) const {
  if (values.empty()) return size();
  Plan plan(handle()->space(), name(), engine::max_write_elements);
  plan.add_contents(values);
  return push(*handle(), Op::rpush, plan);
}

void List::insert(int64_t index, const Value& value) const {
  Plan plan(handle()->space(), name(), engine::max_write_elements);
  plan.add_element(value);
  handle()->transact(Type::list, [&](Transaction& txn, Node& self) {
    const std::string key = txn.keys().elements(self.was.name);
    const Reply& displaced = txn.want_fact(Op::lindex, key, index);
    txn.fetch();
    if (displaced.is_nil() && txn.fact(Op::llen, key).integer() != index) {
      engine::throw_no_index(txn.space(), name(), index);
    }
    plan.attach(txn, self);
    if (displaced.is_nil()) {
      txn.write(Op::rpush, key, plan.texts()[0]);
    } else {
      // Redis inserts beside a value, not at an index, so a marker stands in for the one there.
      txn.write(Op::lset, key, index, engine::marker_slot);
      txn.write(Op::linsert, key, "BEFORE", engine::marker_slot, plan.texts()[0]);
      txn.write(Op::lset, key, index < 0 ? index : index + 1, displaced.text());
    }
    txn.changed(self);
  });
}

void List::erase(int64_t index) const {
  handle()->transact(Type::list, [&](Transaction& txn, Node& self) {
    engine::erase_slot(txn, self, index, slot_at(txn, self, index));
  });
}

void List::swap(int64_t first, int64_t second) const {
  handle()->transact(Type::list, [&](Transaction& txn, Node& self) {
    const Reply& first_slot = slot_at(txn, self, first);
    const Reply& second_slot = slot_at(txn, self, second);
    const std::string key = txn.keys().elements(self.was.name);
    txn.write(Op::lset, key, first, second_slot.text());
    txn.write(Op::lset, key, second, first_slot.text());
    txn.changed(self);
  });
}

PageIterator<Value> List::begin() const {
  return PageIterator<Value>([list = *this, next = int64_t{0}](std::vector<Value>& page) mutable {
    Array elements = list.slice(next, next + engine::page_size);
    next += engine::page_size;
    page.assign(std::move_iterator(elements.begin()), std::move_iterator(elements.end()));
    return std::ssize(page) == engine::page_size;
  });
}

}  // namespace tenure
