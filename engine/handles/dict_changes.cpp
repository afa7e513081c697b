// Dict's methods that change several keys at once. Each tries one batch, which is refused if a
// nested container is in the way, and then takes a transaction.

#include "graph/plan.h"
#include "graph/snapshot.h"
#include "handles/call.h"
#include "handles/dict_slots.h"
#include "handles/slot_errors.h"

#include <tenure/dict.h>

#include <algorithm>

namespace tenure {

using namespace engine;

namespace {

// Refuses the batch if a key that the plan sets, or one in `erased`, may hold a container. Each of
// these guards finds an integer or a reference when it fails.
void guard_nothing_is_released(Batch& batch, const Binding& dict, const Plan& plan,
                               std::span<const std::string> erased = {}) {
  if (!dict.nests) {
    batch.guard(expect::equals("0"), Op::hexists, dict.self.key, field::nests);
    return;
  }
  for (size_t i = 0; i < plan.texts().size(); i += 2)
    guard_not_nested(batch, dict, plan.texts()[i]);
  for (const std::string& field : erased) guard_not_nested(batch, dict, field);
}

// Stores the plan's items and releases what they replace.
void overwrite(Transaction& txn, Node& dict, Plan& plan) {
  if (txn.nests(dict)) {
    const std::string key = txn.elements_key(dict);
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

// What it writes is within the limits, and so is what it tests.
void check_change(const Handle& handle, const Dict::Change& change) {
  const auto check = [&](const Map& items, const Array& keys, size_t limit) {
    Measure measure;
    measure.add_contents(items);
    measure.add_contents(keys);
    check_limits(handle.space(), handle.name(), measure, limit);
  };
  check(change.set, change.erase, max_write_elements);
  check(change.if_equal, {}, max_tree_elements);
  check_keys(handle, change.if_absent);
}

// A Dict::Change as stored texts.
class ConditionalChange {
 public:
  ConditionalChange(Handle& handle, const Dict::Change& change)
      : handle_(handle),
        plan_(handle.space(), handle.name(), max_write_elements),
        erased_(encode_keys(change.erase)) {
    plan_.add_contents(change.set);
    for (const Value& key : change.erase) {
      if (change.set.contains(key)) {
        throw InvalidArgument(cat(describe_slot(handle, key), " is both set and erased"));
      }
    }
    std::ranges::sort(erased_);
    erased_.erase(std::unique(erased_.begin(), erased_.end()), erased_.end());
    for (const auto& [key, value] : change.if_equal) {
      if (value.is_scalar()) {
        conditions_.push_back({encode_scalar(key), encode_scalar(value)});
      } else if (value.is_live()) {
        throw TypeError(cat(describe_slot(handle, key),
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
    if (found.kind() == Reply::Kind::integer || is_reference(found.text())) {
      return std::nullopt;
    }
    return false;
  }

  bool apply(Transaction& txn, Node& dict) {
    const std::string key = txn.elements_key(dict);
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
    return std::ranges::equal(snapshot_slots(txn, dict, slots), contents_, {}, {},
                              &std::pair<std::string, Value>::second);
  }

  Handle& handle_;
  Plan plan_;
  std::vector<std::string> erased_;
  std::vector<Condition> conditions_;
  // Fields, and the snapshots that they must have.
  std::vector<std::pair<std::string, Value>> contents_;
};

}  // namespace

void Dict::merge(const Map& items) const {
  Plan plan(handle()->space(), name(), max_write_elements);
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

}  // namespace tenure
