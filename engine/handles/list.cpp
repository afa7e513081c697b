// List's methods that work by position.

#include "graph/plan.h"
#include "graph/snapshot.h"
#include "handles/call.h"
#include "handles/copies.h"
#include "handles/elements.h"
#include "handles/list_slots.h"
#include "handles/read_ahead.h"
#include "handles/scan.h"
#include "handles/slot_errors.h"
#include "layout/limits.h"
#include "values/element.h"

#include <tenure/dict.h>
#include <tenure/list.h>
#include <tenure/set.h>

namespace tenure {

using namespace engine;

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
    txn.count_reply(txn.write(op, txn.elements_key(self), plan.texts()), size);
    txn.changed(self);
  });
  return size;
}

size_t push_one(Handle& handle, Op op, const Value& value) {
  if (!value.is_scalar()) {
    Plan plan(handle.space(), handle.name(), max_write_elements);
    plan.add_element(value);
    return push(handle, op, plan);
  }
  const std::string text = encode_scalar(value);
  return Call(handle, Type::list, Call::Effect::changes,
              [&](Batch& batch, const Binding& self) {
                batch.add(op, Borrowed{self.elements_key}, Borrowed{text});
              })
      .count();
}

// Changes the slot at `index`: with `on_scalar` in one batch if that is given and finds a scalar,
// and otherwise with `on_any`. Throws NotFound.
void change_slot(Handle& handle, int64_t index, Call::Effect effect,
                 std::optional<Call::Build> on_scalar,
                 absl::FunctionRef<void(Transaction&, Node&, const Reply& slot)> on_any) {
  const auto require = [&](const Reply& slot) {
    if (slot.is_nil()) throw_no_index(handle, index);
  };
  std::optional<Call> call;
  if (on_scalar) {
    call.emplace(handle, Type::list, effect, [&](Batch& batch, const Binding& self) {
      guard_scalar_at(batch, self.elements_key, index);
      (*on_scalar)(batch, self);
    });
    if (!call->refused()) return;
    require(call->found());
  }
  transact_on_slot(handle, {Type::list, cat(index), call ? &call->found() : nullptr},
                   [&](Transaction& txn, Node& self, const Reply& slot) {
                     require(slot);
                     on_any(txn, self, slot);
                   });
}

// Inserts `text` before the slot at `index`, which holds `displaced`.
void insert_before(Transaction& txn, std::string_view key, int64_t index,
                   std::string_view displaced, std::string_view text) {
  // LINSERT searches from the front. This near the back, turning the list is quicker.
  constexpr int64_t most_turns = 64;
  if (index < 0 && index >= -most_turns) {
    for (int64_t i = index; i < 0; ++i) txn.write(Op::lmove, key, key, "RIGHT", "LEFT");
    txn.write(Op::rpush, key, text);
    for (int64_t i = index; i < 0; ++i) txn.write(Op::lmove, key, key, "LEFT", "RIGHT");
    return;
  }
  // Redis inserts beside a value, not at an index, so a marker stands in for the one there.
  txn.write(Op::lset, key, index, marker_slot);
  txn.write(Op::linsert, key, "BEFORE", marker_slot, text);
  txn.write(Op::lset, key, index < 0 ? index : index + 1, displaced);
}

}  // namespace

std::optional<Value> List::find(int64_t index) const {
  return read_slot(*handle(), Type::list, cat(index));
}

Value List::get(int64_t index) const {
  std::optional<Value> value = find(index);
  if (!value) throw_no_index(*handle(), index);
  return std::move(*value);
}

List List::list(int64_t index) const {
  return List(live_container(get(index), Type::list, *handle(), index));
}

Dict List::dict(int64_t index) const {
  return Dict(live_container(get(index), Type::dict, *handle(), index));
}

Set List::set_of(int64_t index) const {
  return Set(live_container(get(index), Type::set, *handle(), index));
}

void List::set(int64_t index, const Value& value) const {
  Plan plan(handle()->space(), name(), max_write_elements);
  plan.add_element(value);
  const auto overwrite = [&](Batch& batch, const Binding& self) {
    batch.add(Op::lset, self.elements_key, index, Borrowed{plan.texts()[0]});
  };
  change_slot(*handle(), index, Call::Effect::changes,
              plan.is_flat() ? std::optional<Call::Build>(overwrite) : std::nullopt,
              [&](Transaction& txn, Node& self, const Reply& old) {
                plan.attach(txn, self);
                txn.release(self, {&old, 1});
                txn.write(Op::lset, txn.elements_key(self), index, plan.texts()[0]);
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
  read_slots(
      *handle(), Type::list,
      [&](Batch& batch, std::string_view key) { batch.add(Op::lrange, key, start, last); },
      [&](const Reply& slots, const SlotValues& values) {
        elements = assemble(Type::list, slots.items(), values).as<Array>();
      });
  return elements;
}

Array List::shallow_copy() const {
  return copy_one_level(*handle(), Type::list, Marks::keep).as<Array>();
}

Array List::snapshot() const { return copy_all_levels(*handle(), Type::list).as<Array>(); }

size_t List::push_back(const Value& value) const { return push_one(*handle(), Op::rpush, value); }

size_t List::push_front(const Value& value) const { return push_one(*handle(), Op::lpush, value); }

size_t List::extend(const Array& values) const {
  if (values.empty()) return size();
  Plan plan(handle()->space(), name(), max_write_elements);
  plan.add_contents(values);
  return push(*handle(), Op::rpush, plan);
}

void List::insert(int64_t index, const Value& value) const {
  Plan plan(handle()->space(), name(), max_write_elements);
  plan.add_element(value);
  const auto insert = [&](Transaction& txn, Node& self, const Reply& displaced) {
    const std::string key = txn.elements_key(self);
    if (displaced.is_nil() && txn.fact(Op::llen, key).integer() != index) {
      throw_no_index(*handle(), index);
    }
    plan.attach(txn, self);
    if (displaced.is_nil()) {
      txn.write(Op::rpush, key, plan.texts()[0]);
    } else {
      insert_before(txn, key, index, displaced.text(), plan.texts()[0]);
    }
    txn.changed(self);
  };
  transact_on_slot(*handle(), {Type::list, cat(index)}, insert);
}

void List::erase(int64_t index) const {
  change_slot(
      *handle(), index, Call::Effect::removes,
      [&](Batch& batch, const Binding& self) { cut_slot(batch, self.elements_key, index); },
      [&](Transaction& txn, Node& self, const Reply& slot) { erase_slot(txn, self, index, slot); });
}

void List::swap(int64_t first, int64_t second) const {
  const std::array indexes{first, second};
  std::array<const Reply*, 2> slots{};
  std::string key;
  const auto ask = [&](Transaction& txn, std::string_view list) {
    key = txn.keys().elements(list);
    slots = {&txn.want_fact(Op::lindex, key, first), &txn.want_fact(Op::lindex, key, second)};
  };
  transact_after(*handle(), Type::list, ask, [&](Transaction& txn, Node& self) {
    for (size_t i = 0; i < slots.size(); ++i) {
      if (slots[i]->is_nil()) throw_no_index(*handle(), indexes[i]);
      txn.write(Op::lset, key, indexes[1 - i], slots[i]->text());
    }
    txn.changed(self);
  });
}

PageIterator<Value> List::begin() const {
  return PageIterator<Value>([list = *this, next = int64_t{0}](std::vector<Value>& page) mutable {
    Array elements = list.slice(next, next + page_size);
    next += page_size;
    page.assign(std::move_iterator(elements.begin()), std::move_iterator(elements.end()));
    return std::ssize(page) == page_size;
  });
}

}  // namespace tenure
