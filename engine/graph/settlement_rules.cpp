// What a settlement refuses.
//
// A slot is *exposed* if it holds an anonymous container of another tree that expires. A write may
// not expose a slot, unless that is loose. Letting go is exempt: it is never refused, and what it
// releases passes to the holder that lives longest.

#include "graph/settlement.h"
#include "layout/slot.h"

#include <absl/strings/str_join.h>

#include <algorithm>

namespace tenure::engine {
namespace {

bool is_exposed(const Node& holder, const Node& target) {
  return is_anonymous(target.now.name) && target.now.root != holder.now.root &&
         target.now.root->policy != Policy::permanent();
}

bool was_exposed(const Node& holder, const Node& target) {
  return target.was.root != holder.was.root &&
         target.was.root->record->head.policy != Policy::permanent();
}

[[noreturn]] void throw_exposed(const Space& space, const Node& holder, const Node& target) {
  throw LifecycleError(cat(space.describe(holder.now.root->now.name),
                           " would lose an element when ",
                           space.describe(target.now.root->now.name),
                           ", which owns it, expires. Store a snapshot() of the element, or accept "
                           "that with tenure::ref(handle)"));
}

}  // namespace

void throw_referenced(const Space& space, std::string_view name,
                      std::vector<std::string> referrers) {
  constexpr size_t most_named = 5;
  const size_t named = std::min(referrers.size(), most_named);
  std::string message = cat(space.describe(name), " is still referred to by ",
                            absl::StrJoin(referrers.begin(), referrers.begin() + named, ", "));
  if (named < referrers.size()) message += cat(" and ", referrers.size() - named, " more");
  throw ObjectReferenced(message, std::move(referrers));
}

void Settlement::refuse_erasing_referenced() {
  if (txn_.allow_erasing_referenced_) return;
  for (const Node* root : txn_.erased_) {
    if (root->record->tracked.empty() && root->gained.empty()) continue;
    std::vector<std::string> names = referrer_names(txn_, *root);
    if (!names.empty()) throw_referenced(txn_.space(), root->was.name, std::move(names));
  }
}

void Settlement::refuse_exposures() {
  for (const auto& [holder, target] : txn_.firm_links_) {
    if (is_exposed(*holder, *target)) throw_exposed(txn_.space(), *holder, *target);
  }

  const auto is_written_to = [&](const Node& node) {
    return txn_.destinations_.contains(node.now.root);
  };
  const auto check = [&](Node* holder, const Node* target) {
    if (holder == nullptr || target == nullptr) return;
    if (is_written_to(*holder) || is_written_to(*target)) refuse_if_newly_exposed(*holder, *target);
  };
  for (Node* node : placed_) {
    if (node->dead || node->now.root == node->was.root) continue;
    const Displaced& displaced = displaced_[node];
    for (const Holder& holder : displaced.holders) check(holder.container, node);
    for (const std::string_view id : displaced.children) check(node, txn_.node(id));
  }

  std::vector<Node*> members = load_shared(txn_.starting_to_expire_);
  for (Node* root : txn_.starting_to_expire_) {
    if (is_anonymous(root->now.name)) members.push_back(root);
  }
  load_holders(members);
  for (const Node* member : members) {
    for (const Holder& holder : holders_of(txn_, *member)) {
      if (holder.container != nullptr) refuse_if_newly_exposed(*holder.container, *member);
    }
  }
}

void Settlement::refuse_if_newly_exposed(Node& holder, const Node& target) {
  if (holder.record == nullptr || holder.is_dead()) return;
  if (!is_exposed(holder, target) || was_exposed(holder, target)) return;
  const std::string firm = reference_slot(target.id);
  if (std::ranges::any_of(txn_.elements(holder),
                          [&](const Reply& slot) { return slot.text() == firm; })) {
    throw_exposed(txn_.space(), holder, target);
  }
}

}  // namespace tenure::engine
