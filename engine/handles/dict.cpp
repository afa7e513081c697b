#include "graph/snapshot.h"
#include "handles/elements.h"
#include "handles/scan.h"
#include "layout/limits.h"
#include "layout/slot.h"
#include "values/element.h"
#include "values/measure.h"

#include <tenure/dict.h>
#include <tenure/list.h>
#include <tenure/set.h>

#include <algorithm>

namespace tenure {

using engine::Binding;
using engine::Call;
using engine::cat;
using engine::encode_scalar;
using engine::Handle;
using engine::Node;
using engine::Plan;
using engine::Transaction;

namespace {

// Refuses the batch, finding the slot, if that holds a container.
void guard_not_nested(Batch& batch, const Binding& dict, std::string_view key) {
  batch.guard(expect::lacks_prefix(engine::reference_prefix), Op::hget, Borrowed{dict.elements_key},
              Borrowed{key});
}

// The same for the keys that a plan sets and those in `erased`. Each of these guards finds an
// integer or a reference when it fails.
void guard_nothing_is_released(Batch& batch, const Binding& dict, const Plan& plan,
                               std::span<const std::string> erased = {}) {
  if (!dict.nests) {
    batch.guard(expect::equals("0"), Op::hexists, dict.self.key, engine::field::nests);
    return;
  }
  for (size_t i = 0; i < plan.texts().size(); i += 2)
    guard_not_nested(batch, dict, plan.texts()[i]);
  for (const std::string& field : erased) guard_not_nested(batch, dict, field);
}

void store_items(Transaction& txn, Node& dict, Plan& plan) {
  plan.attach(txn, dict);
  plan.write_texts(txn, dict);
  txn.changed(dict);
}

// Stores the plan's items and releases what they replace.
void overwrite(Transaction& txn, Node& dict, Plan& plan) {
  if (txn.nests(dict)) {
    const std::string key = txn.keys().elements(dict.was.name);
    std::vector<const Reply*> wanted;
    for (size_t i = 0; i < plan.texts().size(); i += 2) {
      wanted.push_back(&txn.want_fact(Op::hget, key, plan.texts()[i]));
    }
    txn.fetch();
    std::vector<Reply> old;
    old.reserve(wanted.size());
    for (const Reply* slot : wanted) old.push_back(*slot);
    txn.release(dict, old);
  }
  store_items(txn, dict, plan);
}

// Removes a key. With `taken`, also reads what it held.
bool remove(Handle& handle, const Value& key, Value* taken) {
  const std::string field = encode_scalar(key);
  const Call call(
      handle, Type::dict, Call::Effect::removes, [&](Batch& batch, const Binding& self) {
        batch.guard(expect::equals("1"), Op::hexists, self.elements_key, Borrowed{field});
        guard_not_nested(batch, self, field);
        if (taken != nullptr) batch.add(Op::hget, self.elements_key, Borrowed{field});
        batch.add(Op::hdel, self.elements_key, Borrowed{field});
      });
  if (!call.refused()) {
    if (taken != nullptr) {
      *taken = engine::decode_stored(handle.space(), handle.name(), call[0].text());
    }
    return true;
  }
  if (call.found().kind() == Reply::Kind::integer) return false;

  bool found = false;
  const engine::SlotQuery query{Type::dict, field, &call.found(), taken != nullptr};
  engine::transact_on_slot(handle, query, [&](Transaction& txn, Node& self, const Reply& slot) {
    found = !slot.is_nil();
    if (!found) return;
    if (taken != nullptr) {
      *taken = engine::take_slot(txn, self, slot);
    } else {
      txn.release(self, {&slot, 1});
    }
    txn.write(Op::hdel, txn.keys().elements(self.was.name), field);
    txn.changed(self);
    txn.mark_as_freeing_memory();
  });
  return found;
}

void check_keys(const Handle& handle, const Array& keys) {
  engine::Measure measure;
  measure.add_contents(keys);
  engine::check_limits(handle.space(), handle.name(), measure, engine::max_write_elements);
}

// What it writes is within the limits, and so is what it tests.
void check_change(const Handle& handle, const Dict::Change& change) {
  const auto check = [&](const Map& items, const Array& keys, size_t limit) {
    engine::Measure measure;
    measure.add_contents(items);
    measure.add_contents(keys);
    engine::check_limits(handle.space(), handle.name(), measure, limit);
  };
  check(change.set, change.erase, engine::max_write_elements);
  check(change.if_equal, {}, engine::max_tree_elements);
  check_keys(handle, change.if_absent);
}

std::vector<std::string> encode_keys(const Array& keys) {
  std::vector<std::string> fields;
  fields.reserve(keys.size());
  for (const Value& key : keys) fields.push_back(encode_scalar(key));
  return fields;
}

// A Dict::Change as stored texts.
class ConditionalChange {
 public:
  ConditionalChange(Handle& handle, const Dict::Change& change)
      : handle_(handle),
        plan_(handle.space(), handle.name(), engine::max_write_elements),
        erased_(encode_keys(change.erase)) {
    plan_.add_contents(change.set);
    for (const Value& key : change.erase) {
      if (change.set.contains(key)) {
        throw InvalidArgument(cat(engine::describe_slot(handle, key), " is both set and erased"));
      }
    }
    std::ranges::sort(erased_);
    erased_.erase(std::unique(erased_.begin(), erased_.end()), erased_.end());
    for (const auto& [key, value] : change.if_equal) {
      if (value.is_scalar()) {
        conditions_.push_back({encode_scalar(key), encode_scalar(value)});
      } else if (value.is_live()) {
        throw TypeError(cat(engine::describe_slot(handle, key),
                            " is compared with a live container; take its snapshot()"));
      } else {
        contents_.emplace_back(encode_scalar(key), value);
      }
    }
    for (std::string& field : encode_keys(change.if_absent)) {
      conditions_.push_back({std::move(field), std::nullopt});
    }
  }

  // None if it takes a transaction to tell: a container is involved, or nothing may change.
  std::optional<bool> try_in_one_batch() const {
    if (!plan_.is_flat() || !contents_.empty()) return std::nullopt;
    const bool sets = !plan_.texts().empty();
    const Call::Effect effect = sets              ? Call::Effect::changes
                                : erased_.empty() ? Call::Effect::reads
                                                  : Call::Effect::removes;
    const Call call(handle_, Type::dict, effect, [&](Batch& batch, const Binding& self) {
      const Borrowed key{self.elements_key};
      for (const Condition& condition : conditions_) {
        batch.guard(condition.expected(), Op::hget, key, Borrowed{condition.field});
      }
      guard_nothing_is_released(batch, self, plan_, erased_);
      if (sets) batch.add(Op::hset, key, plan_.texts());
      if (erased_.empty()) return;
      if (!sets) batch.guard(expect::equals("1"), Op::hexists, key, Borrowed{erased_.front()});
      batch.add(Op::hdel, key, erased_);
    });
    if (!call.refused()) return true;
    const Reply& found = call.found();
    if (found.kind() == Reply::Kind::integer || engine::is_reference(found.text())) {
      return std::nullopt;
    }
    return false;
  }

  bool apply(Transaction& txn, Node& dict) {
    const std::string key = txn.keys().elements(dict.was.name);
    std::vector<const Reply*> tested;
    tested.reserve(conditions_.size());
    for (const Condition& condition : conditions_) {
      tested.push_back(&txn.want_fact(Op::hget, key, condition.field));
    }
    std::vector<const Reply*> slots;
    slots.reserve(erased_.size());
    for (const std::string& field : erased_) slots.push_back(&txn.want_fact(Op::hget, key, field));
    std::vector<const Reply*> nested;
    nested.reserve(contents_.size());
    for (const auto& [field, value] : contents_)
      nested.push_back(&txn.want_fact(Op::hget, key, field));
    txn.fetch();
    for (size_t i = 0; i < tested.size(); ++i) {
      if (!tested[i]->meets(conditions_[i].expected())) return false;
    }
    if (!has_contents(txn, dict, nested)) return false;
    std::vector<Reply> removed;
    for (const Reply* slot : slots) {
      if (!slot->is_nil()) removed.push_back(*slot);
    }
    if (!removed.empty()) {
      txn.release(dict, removed);
      txn.write(Op::hdel, key, erased_);
      txn.changed(dict);
      if (plan_.texts().empty()) txn.mark_as_freeing_memory();
    }
    if (!plan_.texts().empty()) overwrite(txn, dict, plan_);
    return true;
  }

 private:
  struct Condition {
    Expectation expected() const { return text ? expect::equals(*text) : expect::absent(); }

    std::string field;
    std::optional<std::string> text;
  };

  bool has_contents(Transaction& txn, const Node& dict,
                    std::span<const Reply* const> nested) const {
    if (nested.empty()) return true;
    std::vector<Reply> slots;
    for (const Reply* slot : nested) {
      if (slot->is_nil()) return false;
      slots.push_back(*slot);
    }
    return std::ranges::equal(engine::snapshot_slots(txn, dict, slots), contents_, {}, {},
                              &std::pair<std::string, Value>::second);
  }

  Handle& handle_;
  Plan plan_;
  std::vector<std::string> erased_;
  std::vector<Condition> conditions_;
  std::vector<std::pair<std::string, Value>>
      contents_;  // Fields, and the snapshots they must have.
};

}  // namespace

std::optional<Value> Dict::find(const Value& key) const {
  return engine::read_slot(*handle(), Type::dict, Op::hget, encode_scalar(key));
}

Value Dict::get(const Value& key) const {
  std::optional<Value> value = find(key);
  if (!value) engine::throw_no_key(*handle(), key);
  return std::move(*value);
}

std::vector<std::optional<Value>> Dict::get_many(const Array& keys) const {
  check_keys(*handle(), keys);
  std::vector<std::string> fields = encode_keys(keys);
  // HMGET needs a field, and the object must be checked all the same. No key is stored as "".
  if (fields.empty()) fields.emplace_back();
  std::vector<std::optional<Value>> found(keys.size());
  engine::read_slots(
      *handle(), Type::dict,
      [&](Batch& batch, std::string_view key) { batch.add(Op::hmget, key, fields); },
      [&](const Reply& slots, const engine::SlotValues& values) {
        for (size_t i = 0; i < found.size(); ++i) {
          const Reply& slot = slots.items()[i];
          found[i] = slot.is_nil() ? std::nullopt : std::optional(values(slot));
        }
      });
  return found;
}

bool Dict::contains(const Value& key) const {
  return engine::read_elements(*handle(), Type::dict, Op::hexists, encode_scalar(key)).count() != 0;
}

List Dict::list(const Value& key) const {
  return List(engine::nested(get(key), Type::list, *handle(), key));
}

Dict Dict::dict(const Value& key) const {
  return Dict(engine::nested(get(key), Type::dict, *handle(), key));
}

Set Dict::set_of(const Value& key) const {
  return Set(engine::nested(get(key), Type::set, *handle(), key));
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
  Plan plan(handle()->space(), name(), engine::max_write_elements);
  plan.add_item(key, value);
  engine::transact_on_slot(*handle(), {Type::dict, plan.texts()[0]},
                           [&](Transaction& txn, Node& self, const Reply& old) {
                             txn.release(self, {&old, 1});
                             store_items(txn, self, plan);
                           });
}

bool Dict::set_if_absent(const Value& key, const Value& value) const {
  Plan plan(handle()->space(), name(), engine::max_write_elements);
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
  engine::transact_after(*handle(), Type::dict, ask, [&](Transaction& txn, Node& self) {
    absent = exists->integer() == 0;
    if (absent) store_items(txn, self, plan);
  });
  return absent;
}

void Dict::merge(const Map& items) const {
  Plan plan(handle()->space(), name(), engine::max_write_elements);
  plan.add_contents(items);
  if (!items.empty() && plan.is_flat()) {
    const Call call(*handle(), Type::dict, Call::Effect::changes,
                    [&](Batch& batch, const Binding& self) {
                      guard_nothing_is_released(batch, self, plan);
                      batch.add(Op::hset, self.elements_key, plan.texts());
                    });
    if (!call.refused()) return;
  }
  handle()->transact(Type::dict, [&](Transaction& txn, Node& self) {
    if (!items.empty()) overwrite(txn, self, plan);
  });
}

bool Dict::change_if(const Change& change) const {
  check_change(*handle(), change);
  ConditionalChange prepared(*handle(), change);
  if (const std::optional<bool> held = prepared.try_in_one_batch()) return *held;
  bool held = false;
  handle()->transact(Type::dict,
                     [&](Transaction& txn, Node& self) { held = prepared.apply(txn, self); });
  return held;
}

int64_t Dict::increment(const Value& key, int64_t by) const {
  const std::string field = encode_scalar(key);
  const Call call(*handle(), Type::dict, Call::Effect::changes,
                  [&](Batch& batch, const Binding& self) {
                    batch.add(Op::hincrby, Borrowed{self.elements_key}, Borrowed{field}, by);
                  });
  return call[0].integer();
}

bool Dict::erase(const Value& key) const { return remove(*handle(), key, nullptr); }

std::optional<Value> Dict::pop(const Value& key) const {
  Value value;
  if (!remove(*handle(), key, &value)) return std::nullopt;
  return value;
}

Array Dict::keys() const { return engine::keys_of(*handle()); }

Array Dict::values() const {
  const Map copy = engine::shallow_copy(*handle(), Type::dict, engine::Marks::drop).as<Map>();
  Array values;
  values.reserve(copy.size());
  for (const Item& item : copy) values.push_back(item.second);
  return values;
}

std::vector<Dict::Item> Dict::items() const {
  const Map copy = engine::shallow_copy(*handle(), Type::dict, engine::Marks::drop).as<Map>();
  return {copy.begin(), copy.end()};
}

Map Dict::shallow_copy() const {
  return engine::shallow_copy(*handle(), Type::dict, engine::Marks::keep).as<Map>();
}

Map Dict::snapshot() const { return engine::snapshot(*handle(), Type::dict).as<Map>(); }

PageIterator<Dict::Item> Dict::begin() const {
  return PageIterator<Item>(
      [scan = engine::ElementScan(handle(), Type::dict)](std::vector<Item>& page) mutable {
        std::vector<Value> values;
        const bool more = scan.next(values);
        for (size_t i = 0; i < values.size(); i += 2) {
          page.emplace_back(std::move(values[i]), std::move(values[i + 1]));
        }
        return more;
      });
}

}  // namespace tenure
