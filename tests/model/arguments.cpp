// The driver's random names, values, policies and handles.

#include <algorithm>

#include "driver.h"

namespace tenure::test {

using namespace std::chrono_literals;

std::string Driver::any_name() { return std::string("abcdef").substr(below(6), 1); }

Value Driver::any_scalar() {
  static const Array others = {nullptr, true, 1.0, "", "7", "ref:1", Tuple{1, "x"}};
  return one_in(3) ? others[below(others.size())] : Value(below(4));
}

Value Driver::any_key() {
  static const Array keys = {0, 1, 1.0, "k"};
  return keys[below(keys.size())];
}

Value Driver::any_value(int depth, bool with_handles) {
  const int kind = below(10);
  if (kind < 4 && with_handles) {
    const std::optional<Handle> handle = any_handle();
    const Id id = !handle ? 0 : handle->name.empty() ? handle->id : model_.find(handle->name);
    if (model_.nodes.contains(id) && handle->live.is_live() &&
        model_.nodes[id].type == handle->live.type()) {
      Slot slot;
      slot.child = id;
      slot.loose = one_in(3);
      arguments_.push_back(slot.loose ? ref(handle->live) : handle->live);
      model_.arguments[arguments_.back().live()] = slot;
      argument_notes_ += words(slot.loose ? "with ref" : "with", *handle);
      return arguments_.back();
    }
  }
  if (depth == 0 || kind > 7) return any_scalar();
  const Type type = one_in(7) ? Type::set : one_in(2) ? Type::list : Type::dict;
  return any_container(type, depth, with_handles);
}

Value Driver::any_container(Type type, int depth, bool with_handles) {
  std::vector<Value> elements(below(4));
  for (Value& element : elements) {
    element = type == Type::set ? any_key() : any_value(depth - 1, with_handles);
  }
  if (type == Type::set) return ValueSet(elements);
  if (!elements.empty() && !elements[0].is_live() && one_in(4)) {
    elements[0] = Value::shared(elements[0]);
    const Value copy = elements[0];
    elements.push_back(one_in(2) ? copy : Value(Map{{"k", copy}}));
    argument_notes_ += "with shared ";
  }
  if (type == Type::list) return Array(elements);
  Map map;
  for (const Value& element : elements) map.insert_or_assign(any_key(), element);
  return map;
}

// Time passes in whole hours. Where real time passes too, no deadline is near one.
Millis Driver::any_lifetime() { return (1 + below(4)) * 1h + (time_.exact ? 0min : 30min); }

Policy Driver::any_default_policy() {
  if (one_in(2)) return Policy::permanent();
  return one_in(2) ? Policy::ttl(any_lifetime()) : Policy::sliding(any_lifetime());
}

Policy Driver::any_policy() {
  if (one_in(10)) {
    if (!lease_) lease_ = ns_->grant_lease(std::chrono::years(10));
    return *lease_;
  }
  // Where time is simulated by shortening lifetimes, a fixed deadline would not come closer.
  if (time_.exact && one_in(10)) return Policy::until(model_.now + any_lifetime());
  return any_default_policy();
}

std::optional<Policy> Driver::maybe_policy() {
  if (one_in(2)) return std::nullopt;
  const Policy policy = any_policy();
  argument_notes_ += words("policy", policy);
  return policy;
}

Handle Driver::reach(Id id) {
  std::vector<std::string> names = model_.aliases(id);
  if (!model_.nodes.at(id).name.empty()) names.push_back(model_.nodes[id].name);
  const std::vector<Id> holders = model_.holders(id);
  const size_t way = below(names.size() + holders.size());
  if (way < names.size()) return {ns_->object(names[way]), ns_->get(names[way]), names[way], 0};

  const Id holder = holders[way - names.size()];
  const std::vector<Slot>& slots = model_.nodes[holder].slots;
  const auto slot = std::ranges::find(slots, id, &Slot::child);
  const Value parent = reach(holder).live;
  const Value live = parent.type() == Type::list ? parent.as<List>().get(slot - slots.begin())
                                                 : parent.as<Dict>().get(slot->key);
  return {live.as<Object>(), live, "", id};
}

std::optional<Handle> Driver::any_handle(std::optional<Type> type) {
  constexpr size_t most_old_handles = 12;
  if (!old_handles_.empty() && one_in(6)) {
    const Handle& old = old_handles_[below(old_handles_.size())];
    if (!type || old.live.type() == type) return old;
  }
  std::vector<Id> ids;
  for (const auto& [id, node] : model_.nodes) {
    if (!type || node.type == type) ids.push_back(id);
  }
  if (ids.empty()) return std::nullopt;
  Handle handle = reach(ids[below(ids.size())]);
  if (old_handles_.size() < most_old_handles) {
    old_handles_.push_back(handle);
  } else if (one_in(4)) {
    old_handles_[below(most_old_handles)] = handle;
  }
  return handle;
}

Id Driver::resolve(const Handle& handle) const {
  const Id id = handle.name.empty() ? handle.id : model_.find(handle.name);
  if (!model_.nodes.contains(id)) refuse("ObjectGone");
  return id;
}

Id Driver::resolve_typed(const Handle& handle) const {
  const Id id = resolve(handle);
  if (model_.nodes.at(id).type != handle.live.type()) refuse("TypeError");
  return id;
}

}  // namespace tenure::test
