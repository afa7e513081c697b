#include "graph/plan.h"

#include "graph/live.h"
#include "layout/elements.h"
#include "layout/limits.h"
#include "layout/slot.h"
#include "values/element.h"
#include "values/measure.h"

#include <algorithm>

namespace tenure::engine {
namespace {

// A weight of one is the time that a store takes for a small element. A container's record and
// bookkeeping, and a long text's bytes, count as so many elements.
constexpr size_t container_weight = 20;
constexpr size_t bytes_per_weight = 256;
// In one command, so that a large container can be spread over batches.
constexpr size_t most_weight = 4000;

size_t weight_of(const std::string& text) { return 1 + text.size() / bytes_per_weight; }

void append(Type type, std::string_view key, const std::vector<std::string>& texts,
            Plan::BatchFor batch_for) {
  const size_t step = texts_per_element(type);
  for (size_t start = 0, end = 0; start < texts.size(); start = end) {
    size_t weight = 0;
    while (end < texts.size() && (weight < most_weight || end % step != 0)) {
      weight += weight_of(texts[end++]);
    }
    batch_for(weight).add(append_op(type), key, std::span(texts).subspan(start, end - start));
  }
}

}  // namespace

Plan::Plan(const Space& space, std::string_view subject, size_t element_limit)
    : space_(space), subject_(subject), element_limit_(element_limit), containers_(1) {}

// Measuring comes first, so a value past a limit is refused before anything is copied.
void Plan::add_element(const Value& value) {
  Measure measure;
  measure.add_element(value);
  check_limits(space_, subject_, measure, element_limit_);
  add_value(0, value);
}

void Plan::add_item(const Value& key, const Value& value) {
  Measure measure;
  measure.add(key);
  measure.add_element(value);
  check_limits(space_, subject_, measure, element_limit_);
  add_text(0, encode_scalar(key));
  add_value(0, value);
}

void Plan::add_contents(const Value& plain_container) {
  Measure measure;
  measure.add(plain_container);
  check_limits(space_, subject_, measure, element_limit_);
  add_contents(0, plain_container);
}

void Plan::add_contents(const Array& array) {
  Measure measure;
  measure.add_contents(array);
  check_limits(space_, subject_, measure, element_limit_);
  for (const Value& element : array) add_value(0, element);
}

void Plan::add_contents(const Map& map) {
  Measure measure;
  measure.add_contents(map);
  check_limits(space_, subject_, measure, element_limit_);
  add_items(0, map);
}

void Plan::add_text(size_t holder, std::string text) {
  weight_ += weight_of(text);
  containers_[holder].texts.push_back(std::move(text));
}

void Plan::add_contents(size_t holder, const Value& container) {
  const auto add_each = [&](const auto& elements) {
    containers_[holder].texts.reserve(elements.size());
    for (const Value& element : elements) add_value(holder, element);
  };
  if (container.type() == Type::list) add_each(container.as<Array>());
  if (container.type() == Type::set) add_each(container.as<ValueSet>());
  if (container.type() == Type::dict) add_items(holder, container.as<Map>());
}

void Plan::add_items(size_t holder, const Map& map) {
  containers_[holder].texts.reserve(2 * map.size());
  for (const auto& [key, value] : map) {
    add_text(holder, encode_scalar(key));
    add_value(holder, value);
  }
}

void Plan::add_value(size_t holder, const Value& value) {
  if (value.is_scalar()) return add_text(holder, encode_scalar(value));
  Container& parent = containers_[holder];
  parent.nests = true;
  if (value.is_gone()) return add_text(holder, std::string(gone_slot));
  if (value.is_live()) {
    parent.height = std::max(parent.height, 1);
    live_slots_.push_back({holder, parent.texts.size(), *value.live()});
    return add_text(holder, "");
  }
  const Container& child = containers_[add_child(holder, value)];
  parent.height = std::max(parent.height, child.height + 1);
  add_text(holder, reference_slot(child.id));
}

size_t Plan::add_child(size_t holder, const Value& value) {
  size_t index = containers_.size();
  const void* identity = value.shared_identity();
  if (identity != nullptr) index = shared_.try_emplace(identity, index).first->second;
  if (index == containers_.size()) {
    containers_.push_back({new_id(value.type()), holder, containers_[holder].level + 1});
    weight_ += container_weight;
    add_contents(index, value);
  }
  if (identity != nullptr) ++containers_[index].holders[holder];
  return index;
}

void Plan::bind(Transaction& transaction) {
  for (const LiveSlot& slot : live_slots_) want_live(transaction, slot.live);
  for (LiveSlot& slot : live_slots_) {
    const Node& target = resolve_live(transaction, slot.live);
    if (pinned_ && target.id != slot.id) throw_gone(space_, target.was.name);
    slot.id = target.id;
    containers_[slot.holder].texts[slot.position] =
        slot.live.loose ? loose_slot(slot.id) : reference_slot(slot.id);
  }
}

void Plan::attach(Transaction& transaction, Node& holder) {
  if (is_flat()) return;
  bind(transaction);
  const Node& root = *holder.now.root;
  write_members({holder.id, holder.now.depth, root.id, root.now.name},
                [&](size_t) -> Batch& { return transaction.writes(); });
  link(transaction, holder);
}

void Plan::write_members(const Destination& destination, BatchFor batch_for) const {
  if (destination.depth + containers_.front().height > max_depth) {
    throw_too_deep(space_.describe(subject_));
  }
  const Keys& keys = space_.keys();
  const std::string members = keys.members(destination.tree);
  const auto id_of = [&](size_t index) {
    return index == 0 ? destination.id : std::string_view(containers_[index].id);
  };
  for (size_t index = 1; index < containers_.size(); ++index) {
    const Container& member = containers_[index];
    const std::string head =
        member_head(destination.tree, destination.depth + member.level, destination.root_name);
    const std::string record = keys.record(member.id);
    const std::string referrers = keys.referrers(member.id);
    // The record and the entry in the members go first and together, so that the reclaimer finds
    // whatever a writer that dies has left.
    Batch& batch = batch_for(container_weight);
    batch.add(Op::sadd, members, member.id);
    batch.add(Op::hset, record, field::head, head, field::owner, id_of(member.owner),
              field::created, NowPlus{});
    if (member.nests) batch.add(Op::hset, record, field::nests, "1");
    if (member.holders.empty()) batch.add(Op::hset, referrers, id_of(member.owner), "1");
    for (const auto& [holder, slots] : member.holders) {
      batch.add(Op::hset, referrers, id_of(holder), slots);
    }
    append(type_of_id(member.id), keys.elements(member.id), member.texts, batch_for);
  }
  space_.note_containers_made(containers_.size() - 1);
}

void Plan::link(Transaction& transaction, Node& holder) const {
  if (is_flat()) return;
  Node& root = *holder.now.root;
  transaction.write(Op::hset, space_.keys().record(holder.now.name), field::nests, "1");
  if (containers_.size() > 1) transaction.track(root);

  absl::flat_hash_map<size_t, Node*> holders{{0, &holder}};
  std::vector<Node*> targets;
  for (const LiveSlot& slot : live_slots_) {
    const Container& container = containers_[slot.holder];
    Node*& node = holders[slot.holder];
    if (node == nullptr) {
      node = &transaction.introduce_member(container.id, root, holder.now.depth + container.level);
    }
    Node& target = resolve_live(transaction, slot.live);
    targets.push_back(&target);
    transaction.link(*node, target, container.texts[slot.position]);
  }
  // Nothing holds a container that is only now being made.
  if (holder.record != nullptr) transaction.refuse_cycles(holder, targets);
}

void Plan::write_texts(Type type, std::string_view key, BatchFor batch_for) const {
  append(type, key, texts(), batch_for);
}

void Plan::write_texts(Transaction& transaction, const Node& holder) const {
  write_texts(holder.type, space_.keys().elements(holder.now.name),
              [&](size_t) -> Batch& { return transaction.writes(); });
}

}  // namespace tenure::engine
