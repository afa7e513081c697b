// Dict's methods that read, or change one key.

#include "graph/plan.h"
#include "graph/snapshot.h"
#include "handles/call.h"
#include "handles/copies.h"
#include "handles/dict_slots.h"
#include "handles/elements.h"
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

// Removes a key, and gives none if it was absent. Otherwise it gives what the key held if that is
// needed, and null if not.
std::optional<Value> remove_key(Handle& handle, const Value& key, SlotQuery::Contents contents) {
  const bool takes = contents == SlotQuery::Contents::needed;
  const std::string field = encode_scalar(key);
  const Call call(
      handle, Type::dict, Call::Effect::removes, [&](Batch& batch, const Binding& self) {
        batch.guard(expect::equals("1"), Op::hexists, self.elements_key, Borrowed{field});
        guard_not_nested(batch, self, field);
        if (takes) batch.add(Op::hget, self.elements_key, Borrowed{field});
        batch.add(Op::hdel, self.elements_key, Borrowed{field});
      });
  if (!call.refused()) {
    return takes ? decode_stored(handle.space(), handle.name(), call[0].text()) : Value();
  }
  if (call.found().kind() == Reply::Kind::integer) return std::nullopt;

  std::optional<Value> held;
  const SlotQuery query{Type::dict, field, &call.found(), contents};
  transact_on_slot(handle, query, [&](Transaction& txn, Node& self, const Reply& slot) {
    held.reset();
    if (slot.is_nil()) return;
    if (takes) {
      held = take_slot(txn, self, slot);
    } else {
      held = Value();
      txn.release(self, {&slot, 1});
    }
    txn.write(Op::hdel, txn.elements_key(self), field);
    txn.changed(self);
    txn.mark_as_freeing_memory();
  });
  return held;
}

}  // namespace

std::optional<Value> Dict::find(const Value& key) const {
  return read_slot(*handle(), Type::dict, encode_scalar(key));
}

Value Dict::get(const Value& key) const {
  std::optional<Value> value = find(key);
  if (!value) throw_no_key(*handle(), key);
  return std::move(*value);
}

std::vector<std::optional<Value>> Dict::get_many(const Array& keys) const {
  check_keys(*handle(), keys);
  std::vector<std::string> fields = encode_keys(keys);
  // HMGET needs a field, and the object must be checked all the same. No key is stored as "".
  if (fields.empty()) fields.emplace_back();
  std::vector<std::optional<Value>> found(keys.size());
  read_slots(
      *handle(), Type::dict,
      [&](Batch& batch, std::string_view key) { batch.add(Op::hmget, key, fields); },
      [&](const Reply& slots, const SlotValues& values) {
        for (size_t i = 0; i < found.size(); ++i) {
          const Reply& slot = slots.items()[i];
          found[i] = slot.is_nil() ? std::nullopt : std::optional(values(slot));
        }
      });
  return found;
}

bool Dict::contains(const Value& key) const {
  return read_elements(*handle(), Type::dict, Op::hexists, encode_scalar(key)).count() != 0;
}

List Dict::list(const Value& key) const {
  return List(live_container(get(key), Type::list, *handle(), key));
}

Dict Dict::dict(const Value& key) const {
  return Dict(live_container(get(key), Type::dict, *handle(), key));
}

Set Dict::set_of(const Value& key) const {
  return Set(live_container(get(key), Type::set, *handle(), key));
}

void Dict::set(const Value& key, const Value& value) const {
  if (value.is_scalar()) {
    const std::string field = encode_scalar(key);
    const std::string text = encode_scalar(value);
    const Call call(
        *handle(), Type::dict, Call::Effect::changes, [&](Batch& batch, const Binding& self) {
          guard_not_nested(batch, self, field);
          batch.add(Op::hset, Borrowed{self.elements_key}, Borrowed{field}, Borrowed{text});
        });
    if (!call.refused()) return;
  }
  Plan plan(handle()->space(), name(), max_write_elements);
  plan.add_item(key, value);
  transact_on_slot(*handle(), {Type::dict, plan.texts()[0]},
                   [&](Transaction& txn, Node& self, const Reply& old) {
                     txn.release(self, {&old, 1});
                     store_items(txn, self, plan);
                   });
}

bool Dict::set_if_absent(const Value& key, const Value& value) const {
  Plan plan(handle()->space(), name(), max_write_elements);
  plan.add_item(key, value);
  const std::string& field = plan.texts()[0];
  if (plan.is_flat()) {
    return !Call(*handle(), Type::dict, Call::Effect::changes,
                 [&](Batch& batch, const Binding& self) {
                   batch.guard(expect::equals("0"), Op::hexists, self.elements_key, field);
                   batch.add(Op::hset, self.elements_key, plan.texts());
                 })
                .refused();
  }
  bool absent = false;
  const Reply* exists = nullptr;
  const auto ask = [&](Transaction& txn, std::string_view dict) {
    exists = &txn.want_fact(Op::hexists, txn.keys().elements(dict), field);
  };
  transact_after(*handle(), Type::dict, ask, [&](Transaction& txn, Node& self) {
    absent = exists->integer() == 0;
    if (absent) store_items(txn, self, plan);
  });
  return absent;
}

int64_t Dict::increment(const Value& key, int64_t by) const {
  const std::string field = encode_scalar(key);
  const Call call(*handle(), Type::dict, Call::Effect::changes,
                  [&](Batch& batch, const Binding& self) {
                    batch.add(Op::hincrby, Borrowed{self.elements_key}, Borrowed{field}, by);
                  });
  return call[0].integer();
}

bool Dict::erase(const Value& key) const {
  return remove_key(*handle(), key, SlotQuery::Contents::unneeded).has_value();
}

std::optional<Value> Dict::pop(const Value& key) const {
  return remove_key(*handle(), key, SlotQuery::Contents::needed);
}

Array Dict::keys() const { return copy_keys(*handle()); }

Array Dict::values() const {
  const Map copy = copy_one_level(*handle(), Type::dict, Marks::drop).as<Map>();
  Array values;
  values.reserve(copy.size());
  for (const Item& item : copy) values.push_back(item.second);
  return values;
}

std::vector<Dict::Item> Dict::items() const {
  const Map copy = copy_one_level(*handle(), Type::dict, Marks::drop).as<Map>();
  return {copy.begin(), copy.end()};
}

Map Dict::shallow_copy() const {
  return copy_one_level(*handle(), Type::dict, Marks::keep).as<Map>();
}

Map Dict::snapshot() const { return copy_all_levels(*handle(), Type::dict).as<Map>(); }

PageIterator<Dict::Item> Dict::begin() const {
  return PageIterator<Item>(
      [scan = ElementScan(handle(), Type::dict)](std::vector<Item>& page) mutable {
        std::vector<Value> values;
        const bool more = scan.next(values);
        for (size_t i = 0; i < values.size(); i += 2) {
          page.emplace_back(std::move(values[i]), std::move(values[i + 1]));
        }
        return more;
      });
}

}  // namespace tenure
