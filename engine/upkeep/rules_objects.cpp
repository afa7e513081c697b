// The rules that a live object or alias must keep.

#include "graph/settlement.h"
#include "graph/snapshot.h"
#include "layout/slot.h"
#include "upkeep/rules.h"

namespace tenure::engine {
namespace {

// PEXPIRETIME's answer for an absent key.
constexpr int64_t no_key = -2;

}  // namespace

void Rules::check_alias(const Record& alias, const Node& target) {
  expect(
      reader_.want_fact(Op::hget, keys_.referrers(target.was.name), alias.name),
      [](const Reply& count) { return count.text() == "1"; },
      cat("its target, ", target.was.name, ", does not count this alias once"));
  if (alias.deadline >= 0) report("an alias has a deadline of its own");
  check_border(alias.name, *target.was.root, target);
}

void Rules::check_border(std::string_view referrer, const Node& keeper, const Node& target) {
  expect_member(keys_.links(keeper.id), Link{target.id, referrer}.text(),
                cat("its reference to ", target.was.name, " would never be reclaimed"));
  for (const Node* root : {&keeper, static_cast<const Node*>(target.was.root)}) {
    reader_.rely_on(*root->record, Record::Part::tracked);
    if (root->record->tracked.empty()) report(cat("the tree ", root->was.name, " is not tracked"));
  }
  if (target.was_root()) return;
  expect_member(keys_.shared(target.was.root->id), target.id,
                cat("erasing ", target.was.root->was.name, " would take ", target.id, " from it"));
}

void Rules::check_lifetime(const Node& root) {
  Record& record = *root.record;
  const bool expires = root.policy != Policy::permanent();
  reader_.rely_on(record, Record::Part::deadline);
  if (expires != (record.deadline >= 0)) {
    report(cat("it is ", to_string(root.policy), expires ? ", but has no" : ", but has a",
               " deadline"));
  }
  if (root.policy.kind() == Policy::Kind::leased) {
    const std::string lease = lease_name(root.policy);
    expect_member(keys_.members(lease), root.was.name, "its lease does not list it");
  }
  if (!root.is_container()) return;
  const int64_t deadline = record.deadline;
  expect(
      reader_.want_fact(Op::pexpiretime, keys_.elements(root.was.name)),
      [deadline](const Reply& own) { return own.integer() == deadline || own.integer() == no_key; },
      "its elements and its record have different deadlines");

  reader_.rely_on(record, Record::Part::tracked);
  if (record.tracked.empty()) return;
  if (!is_anonymous(root.was.name)) {
    expect(
        reader_.want_fact(Op::hget, keys_.record(root.id), field::head),
        [head = named_head(root.was.name)](const Reply& found) { return found.text() == head; },
        "it cannot be found by its id");
  }
  if (!expires) return;
  expect(
      reader_.want_fact(Op::zscore, keys_.due(), root.id),
      [](const Reply& due) { return !due.is_nil(); }, "it expires, but is not in the due index");
}

void Rules::check_place(const Node& member) {
  const Node& root = *member.was.root;
  reader_.rely_on(*member.record, Record::Part::owner);
  reader_.rely_on(*root.record, Record::Part::tracked);
  if (root.record->tracked.empty()) report(cat("its tree, ", root.was.name, ", is not tracked"));
  if (member.record->deadline >= 0) report("an owned object has a deadline of its own");
  expect(
      reader_.want_fact(Op::pexpiretime, keys_.elements(member.id)),
      [](const Reply& deadline) { return deadline.integer() < 0; },
      "an owned object's elements have a deadline of their own");
  expect_member(keys_.members(root.id), member.id,
                cat("its tree, ", root.was.name, ", does not list it"));

  const Node* owner = reader_.node(member.was.owner);
  if (owner == nullptr) return report(cat("its owner, ", member.was.owner, ", is missing"));
  if (owner->was.root != &root || owner->was.depth + 1 != member.was.depth) {
    report(cat("it is not one level below its owner, ", owner->was.name, ", in one tree"));
  }
  if (!slots_of(*owner).contains(member.id)) {
    report(cat("its owner, ", owner->was.name, ", does not hold it"));
  }
}

const Rules::Counts& Rules::slots_of(const Node& container) {
  if (const auto known = slots_.find(&container); known != slots_.end()) return known->second;
  std::vector<std::string_view> ids;
  const std::span<const Reply> slots = reader_.elements(container);
  collect_targets(slots, ids);
  // A smaller one costs no more to read again than a few records.
  constexpr size_t large = 32;
  if (!ids.empty() && slots.size() >= large) slots_of_large_parents_ += slots.size();
  Counts& counts = slots_[&container];
  for (const std::string_view id : ids) ++counts[id];
  return counts;
}

void Rules::check_elements(const Node& container) {
  assemble(container.type, reader_.elements(container), [&](std::string_view text) {
    return is_reference(text) ? Value::gone()
                              : decode_stored(reader_.space(), container.was.name, text);
  });
  for (const auto& [id, slots] : slots_of(container)) {
    if (!reader_.nests(container)) return report("it holds containers, but is marked as flat");
    const Node* child = reader_.node(id);
    if (child == nullptr) continue;
    expect(
        reader_.want_fact(Op::hget, keys_.referrers(child->was.name), container.id),
        [count = slots](const Reply& stored) { return to_integer(stored.text()) == count; },
        cat("it holds ", child->was.name, " in ", slots, " slots, which is not the stored count"));
    if (child->was.root != container.was.root) {
      check_border(container.id, *container.was.root, *child);
    }
  }
}

void Rules::check_referrers(const Node& container) {
  const std::vector<Holder> holders = holders_of(reader_, container);
  bool has_alias = false;
  for (const Holder& holder : holders) {
    if (holder.container != nullptr) {
      if (slots_of(*holder.container).contains(container.id)) continue;
    } else if (const Record& alias = reader_.record(holder.name);
               alias.is(Head::Kind::alias) && alias.head.id == container.id) {
      has_alias = true;
      continue;
    }
    report(cat("it counts ", holder.name, " as a referrer, which does not hold it"));
  }
  if (container.was_root() && is_anonymous(container.was.name) && !has_alias) {
    report("it owns itself, but no alias holds it");
  }
  if (reaches_a_cycle(container)) report("it is in, or is held by, a cycle of references");
}

bool Rules::reaches_a_cycle(const Node& start) {
  // A depth-first walk up the referrers, with the holders still to visit for each step of the path.
  std::vector<std::pair<const Node*, std::vector<Holder>>> path;
  absl::flat_hash_set<const Node*> on_path;
  for (const Node* next = &start; true;) {
    if (next != nullptr && !acyclic_.contains(next)) {
      if (!on_path.insert(next).second) return true;
      path.emplace_back(next, holders_of(reader_, *next));
    }
    while (!path.empty() && path.back().second.empty()) {
      on_path.erase(path.back().first);
      acyclic_.insert(path.back().first);
      path.pop_back();
    }
    if (path.empty()) return false;
    next = path.back().second.back().container;
    path.back().second.pop_back();
  }
}

}  // namespace tenure::engine
