// Namespace's methods that assign, change or erase given names. Where names/scalars.h has a way to
// do without a transaction, they try that first.

#include "graph/plan.h"
#include "graph/snapshot.h"
#include "handles/elements.h"
#include "layout/limits.h"
#include "layout/names.h"
#include "names/assignment.h"
#include "names/scalars.h"
#include "values/element.h"
#include "values/measure.h"

#include <tenure/namespace.h>

#include <absl/container/flat_hash_set.h>

#include <deque>

namespace tenure {

using namespace engine;

namespace {

// The object under a name and a plain copy of it, or neither.
std::pair<Node*, std::optional<Value>> read_plain(Transaction& txn, std::string_view name) {
  const Reply& scalar = txn.want_fact(Op::hget, txn.want(name).key, field::value);
  Node* object = txn.named(name);
  if (object == nullptr) return {};
  if (!object->is_container()) {
    return {object, decode_stored(txn.space(), name, scalar.text())};
  }
  txn.want_first_referrers(*object->record);  // For erasing it.
  return {object, snapshot_of(txn, *object)};
}

// Gives an object new contents of its own kind.
void replace_contents(Transaction& txn, Node& object, const Value& value,
                      std::optional<Plan>& plan) {
  if (object.is_container()) {
    plan.emplace(txn.space(), object.was.name, max_write_elements).add_contents(value);
    clear_elements(txn, object);
    plan->attach(txn, object);
    plan->write_texts(txn, object);
  } else {
    txn.write(Op::hset, object.record->key, field::value, encode_scalar(value));
  }
  txn.changed(object);
}

// Refuses entries that repeat a name or are past a limit, before any of them is copied.
void check_entries(const Space& space, const std::vector<Namespace::Entry>& entries) {
  Measure measure;
  for (const auto& [name, value] : entries) {
    check_object_name(name);
    const size_t before = measure.elements();
    measure.add(value);
    // An entry without elements counts as one.
    if (measure.elements() == before) measure.add_element(nullptr);
    check_limits(space, name, measure, max_write_elements);
  }
  absl::flat_hash_set<std::string_view> names(entries.size());
  for (const auto& [name, value] : entries) {
    if (!names.insert(name).second) {
      throw InvalidArgument(cat(space.describe(name), " is given twice"));
    }
  }
}

}  // namespace

void Namespace::set(std::string_view name, const Value& value,
                    const std::optional<Policy>& policy) const {
  check_policy(*space_, policy);
  if (value.is_scalar()) {
    check_object_name(name);
    if (try_set_scalar(*space_, name, encode_scalar(value), policy)) return;
  }
  Assignment assignment(*space_, name, value, policy, max_tree_elements);
  if (assignment.is_large()) assignment.write_draft();
  transact(*space_, name, [&](Transaction& txn) { assignment.apply(txn); });
  assignment.published();
}

bool Namespace::set_if_absent(std::string_view name, const Value& value,
                              const std::optional<Policy>& policy) const {
  check_policy(*space_, policy);
  Assignment assignment(*space_, name, value, policy, max_tree_elements);
  if (assignment.is_large()) {
    if (contains(name)) return false;
    assignment.write_draft();
  }
  bool absent = false;
  transact(*space_, name, [&](Transaction& txn) {
    assignment.want(txn);
    absent = txn.named(name) == nullptr;
    if (absent) assignment.apply(txn);
  });
  if (absent) assignment.published();
  return absent;
}

void Namespace::set_many(const std::vector<Entry>& entries,
                         const std::optional<Policy>& policy) const {
  if (entries.empty()) return;
  check_policy(*space_, policy);
  const std::string_view subject = entries.front().first;
  check_entries(*space_, entries);
  if (try_set_scalars(*space_, entries, policy)) return;
  std::deque<Assignment> assignments;
  for (const auto& [name, value] : entries) {
    assignments.emplace_back(*space_, name, value, policy, max_write_elements);
  }
  transact(*space_, subject, [&](Transaction& txn) {
    for (const Assignment& assignment : assignments) assignment.want(txn);
    txn.fetch();
    for (Assignment& assignment : assignments) assignment.apply(txn);
  });
}

Value Namespace::get_or_create(std::string_view name, const Value& initial,
                               const std::optional<Policy>& policy) const {
  check_object_name(name);
  while (true) {
    if (std::optional<Value> value = find(name)) return std::move(*value);
    if (!set_if_absent(name, initial, policy)) continue;
    if (initial.is_scalar()) return initial;
    if (std::optional<Value> value = find(name)) return std::move(*value);
    // It has gone again already. The handle's first call finds that out.
    Binding unknown{.type = initial.type(),
                    .name = std::string(name),
                    .elements_key = space_->keys().elements(name),
                    .self = {space_->keys().record(name), "none"}};
    return live_value(
        std::make_shared<Handle>(space_, name, Handle::Follows::name, std::move(unknown)),
        initial.type());
  }
}

int64_t Namespace::increment(std::string_view name, int64_t by,
                             const std::optional<Policy>& policy) const {
  check_object_name(name);
  check_policy(*space_, policy);
  if (const auto value = try_increment(*space_, name, by, policy)) return *value;
  const auto add = [&](std::optional<Value> old) {
    if (old && old->type() != Type::integer) throw_not_an_integer(space_->describe(name));
    int64_t sum = 0;
    if (__builtin_add_overflow(old ? old->as<int64_t>() : 0, by, &sum)) {
      throw_overflow(space_->describe(name));
    }
    return Value(sum);
  };
  const std::optional<Value> current = find(name);
  if (current && current->is_live()) throw_not_an_integer(space_->describe(name));
  return update(name, add, policy).as<int64_t>();
}

Value Namespace::update(std::string_view name,
                        const std::function<Value(std::optional<Value>)>& change,
                        const std::optional<Policy>& policy) const {
  check_object_name(name);
  check_policy(*space_, policy);
  Value result;
  std::optional<Assignment> assignment;
  std::optional<Plan> plan;
  transact(*space_, name, [&](Transaction& txn) {
    txn.want_default_policy();
    auto [object, old] = read_plain(txn, name);
    txn.require_consistent();
    result = change(std::move(old));

    if (object == nullptr) {
      assignment.emplace(*space_, name, result, policy, max_write_elements).apply(txn);
      return;
    }
    if (result.is_live() || result.is_gone()) {
      throw TypeError(cat(space_->describe(name), ": update must return a plain value"));
    }
    const Type kind = result.is_scalar() ? any_scalar : result.type();
    if (kind == object->type) return replace_contents(txn, *object, result, plan);
    if (object->was.name != name) throw_wrong_type(*space_, name, object->type, kind);

    // Another kind of object takes over the name, and the lifetime with it.
    const Policy kept = object->policy;
    Node& successor =
        assignment.emplace(*space_, name, result, kept, max_write_elements).apply(txn);
    if (has_fixed_deadline(kept)) {
      txn.extend(successor, Deadline::at(txn.stored_deadline(*object)));
    }
  });
  return result;
}

bool Namespace::erase(std::string_view name) const {
  if (!can_look_up(name)) return false;
  if (const std::optional<bool> erased = try_erase_scalar(*space_, name)) return *erased;
  bool erased = false;
  transact(*space_, name, [&](Transaction& txn) {
    txn.want_first_referrers(txn.want(name));
    erased = txn.erase_name(name);
    txn.mark_as_freeing_memory();
  });
  return erased;
}

std::optional<Value> Namespace::pop(std::string_view name) const {
  std::optional<Value> value;
  if (!can_look_up(name)) return value;
  transact(*space_, name, [&](Transaction& txn) {
    value = read_plain(txn, name).second;
    if (!value) return;
    txn.erase_name(name);
    txn.mark_as_freeing_memory();
  });
  return value;
}

}  // namespace tenure
