#include "model.h"

#include <algorithm>

namespace tenure::test {

void refuse(const std::string& error) { throw Refusal{{error}}; }

Id Model::find(const std::string& name) const { return names.contains(name) ? names.at(name) : 0; }

bool Model::is_alias(const std::string& name) const {
  return names.contains(name) && nodes.at(find(name)).name != name;
}

Id Model::root(Id id) const {
  const Id owner = nodes.at(id).owner;
  return owner == 0 ? id : root(owner);
}

std::vector<Id> Model::holders(Id id) const {
  std::vector<Id> result;
  for (const auto& [holder, node] : nodes) {
    if (std::ranges::count(node.slots, id, &Slot::child) > 0) result.push_back(holder);
  }
  return result;
}

std::vector<std::string> Model::aliases(Id id) const {
  std::vector<std::string> result;
  for (const auto& [name, target] : names) {
    if (target == id && is_alias(name)) result.push_back(name);
  }
  return result;
}

Value Model::snapshot(Id id) const {
  const Node& node = nodes.at(id);
  if (node.type < Type::list) return node.scalar;
  if (node.type == Type::dict) {
    Map map;
    for (const Slot& slot : node.slots) map.insert_or_assign(slot.key, snapshot(slot));
    return map;
  }
  std::vector<Value> elements;
  elements.reserve(node.slots.size());
  for (const Slot& slot : node.slots) {
    elements.push_back(node.type == Type::set ? slot.key : snapshot(slot));
  }
  return node.type == Type::set ? Value(ValueSet(elements)) : Value(Array(elements));
}

Value Model::snapshot(const Slot& slot) const {
  if (slot.child == 0) return slot.scalar;
  return nodes.contains(slot.child) ? snapshot(slot.child) : Value::gone();
}

Value Model::read(Id id) const {
  const Value value = snapshot(id);
  return value.is_scalar() ? value : Value(Map{{"live", value}});
}

Value Model::read(const Slot& slot) const {
  return nodes.contains(slot.child) ? read(slot.child) : snapshot(slot);
}

Id Model::create(const Value& value) {
  Node node;
  node.type = value.type();
  node.created = node.updated = now;
  if (value.is_scalar()) {
    node.scalar = value;
  } else {
    node.slots = store_elements(value);
  }
  nodes[++last_id_] = node;
  return last_id_;
}

Slot Model::store(const Value& value, const Value& key) {
  Slot slot;
  if (value.is_live()) {
    slot = arguments.at(value.live());
    slot.fresh = true;
    if (!nodes.contains(slot.child)) refuse("ObjectGone");
  } else if (value.is_scalar() || value.is_gone()) {
    slot.scalar = value;
  } else if (const void* identity = value.shared_identity()) {
    if (!shared_.contains(identity)) shared_[identity] = create(value);
    slot.child = shared_[identity];
  } else {
    slot.child = create(value);
  }
  slot.key = key;
  return slot;
}

std::vector<Slot> Model::store_elements(const Value& container) {
  std::vector<Slot> slots;
  if (container.type() == Type::list) {
    for (const Value& element : container.as<Array>()) slots.push_back(store(element));
  } else if (container.type() == Type::dict) {
    for (const auto& [key, value] : container.as<Map>()) slots.push_back(store(value, key));
  } else {
    for (const Value& member : container.as<ValueSet>()) slots.push_back(store({}, member));
  }
  return slots;
}

Node& Model::change(Id id) {
  changed_.insert(id);
  nodes.at(id).updated = now;
  return nodes.at(id);
}

void Model::assign(const std::string& name, const Value& value,
                   const std::optional<Policy>& policy) {
  const Id old = find(name);
  if (value.is_live()) {
    if (policy) refuse("InvalidArgument");
    const Id target = store(value).child;
    if (target == old) return;
    erase_name(name);
    names[name] = target;
    return;
  }
  const Id id = create(value);
  Policy fallback = default_policy;
  if (old != 0 && value.is_scalar() && nodes[old].type < Type::list) {
    nodes[id].created = nodes[old].created;
    if (nodes[old].policy.kind() != Policy::Kind::leased) fallback = nodes[old].policy;
  }
  erase_name(name);
  names[name] = id;
  nodes[id].name = name;
  start_clock(id, policy.value_or(fallback));
}

void Model::update(Id id, const Value& value) {
  const Node old = nodes.at(id);
  if (value.is_scalar() && old.type < Type::list) {
    change(id).scalar = value;
    nodes[id].type = value.type();
  } else if (value.type() == old.type) {
    change(id).slots = store_elements(value);
  } else {
    erase_object(id);
    if (old.name.empty()) refuse("ObjectReferenced");
    assign(old.name, value, old.policy);
    change(find(old.name)).deadline = old.deadline;
  }
}

bool Model::erase_name(const std::string& name) {
  if (names.contains(name) && !is_alias(name)) erased_.insert(find(name));
  return names.erase(name) > 0;
}

void Model::erase_object(Id id) {
  erased_.insert(id);
  names.erase(nodes.at(id).name);
}

void Model::start_clock(Id id, const Policy& policy) {
  Node& node = nodes.at(id);
  node.policy = policy;
  switch (policy.kind()) {
    case Policy::Kind::permanent:
      node.deadline = TimePoint::max();
      break;
    case Policy::Kind::leased:  // The driver's leases outlast all its other lifetimes.
      node.deadline = TimePoint::max() - Millis(1);
      break;
    case Policy::Kind::until:
      node.deadline = policy.deadline();
      break;
    default:
      node.deadline = now + policy.duration();
  }
}

void Model::take_ownership(const std::string& name) {
  Node& node = nodes.at(find(name));
  const Node& former = nodes.at(root(find(name)));
  node.policy = former.policy;
  node.deadline = former.deadline;
  node.owner = 0;
  node.name = name;
}

void Model::expire(const std::function<bool(const Node&)>& due) {
  std::set<Id> expired;
  for (const auto& [id, node] : nodes) {
    if (due(nodes.at(root(id)))) expired.insert(id);
  }
  std::erase_if(nodes, [&](const auto& entry) { return expired.contains(entry.first); });
  std::erase_if(names, [&](const auto& entry) { return expired.contains(entry.second); });
}

}  // namespace tenure::test
