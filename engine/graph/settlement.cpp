#include "graph/settlement.h"

#include "layout/limits.h"
#include "layout/names.h"

#include <algorithm>
#include <limits>
#include <tuple>

namespace tenure::engine {
namespace {

int64_t slot_count(const Reply& stored) { return to_integer(stored.text()).value_or(0); }

bool is_alias(const Holder& holder) { return holder.container == nullptr; }

bool survives(const Holder& holder) { return is_alias(holder) || !holder.container->is_dead(); }

}  // namespace

void collect_container_referrers(std::span<const Reply> entries,
                                 std::vector<std::string_view>& ids) {
  for (size_t i = 0; i < entries.size(); i += 2) {
    if (is_anonymous(entries[i].text())) ids.push_back(entries[i].text());
  }
}

std::vector<Holder> holders_of(Reader& reader, const Node& node) {
  std::vector<Holder> holders;
  const auto add = [&](std::string_view name, int64_t slots) {
    if (slots <= 0) return;
    Node* container = is_anonymous(name) ? reader.node(name) : nullptr;
    if (container != nullptr || !is_anonymous(name)) holders.push_back({name, container});
  };
  auto gained = node.gained;
  const std::span<const Reply> entries = reader.referrers(node);
  for (size_t i = 0; i + 1 < entries.size(); i += 2) {
    const auto change = gained.extract(entries[i].text());
    add(entries[i].text(), slot_count(entries[i + 1]) + (change ? change.mapped() : 0));
  }
  for (const auto& [name, slots] : gained) add(name, slots);
  return holders;
}

std::vector<std::string> referrer_names(Reader& reader, const Node& node) {
  std::vector<std::string_view> ids;
  collect_container_referrers(reader.referrers(node), ids);
  reader.load_nodes(ids);
  std::vector<std::string> names;
  for (const Holder& holder : holders_of(reader, node)) {
    if (!survives(holder)) continue;
    names.emplace_back(is_alias(holder) ? holder.name : holder.container->now.name);
  }
  std::ranges::sort(names);
  return names;
}

bool has_referrers(Reader& reader, const Node& node) {
  const std::span<const Reply> entries = reader.first_referrers(node);
  std::vector<std::string_view> ids;
  collect_container_referrers(entries, ids);
  if (2 * ids.size() < entries.size()) return true;  // An alias.
  const auto is_alive = [&](std::string_view id) { return reader.node(id) != nullptr; };
  if (!ids.empty() && is_alive(ids.front())) return true;
  reader.load_nodes(ids);
  return std::ranges::any_of(ids, is_alive) || !referrer_names(reader, node).empty();
}

void Settlement::run() {
  std::vector<Node*> seeds = find_held_members_of_erased();
  count_released_slots();
  std::ranges::copy(find_released(), std::back_inserter(seeds));
  if (txn_.promoted_ != nullptr) seeds.push_back(txn_.promoted_);
  displace(std::move(seeds));
  place_all();
  refuse_erasing_referenced();
  refuse_exposures();
  write_all();
}

std::vector<Node*> Settlement::load_shared(std::span<Node* const> roots) {
  // Few trees share a member. A wrong guess sends the commit twice, so only a small one guesses.
  constexpr size_t most_commands = 200;
  const bool guesses = txn_.may_guess_ && txn_.writes().view().commands.size() <= most_commands;
  std::vector<const Reply*> shared_sets;
  for (const Node* root : roots) {
    txn_.rely_on(*root->record, Record::Part::tracked);
    if (root->record->tracked.empty()) continue;
    if (root->dead) txn_.want_referrers(*root->record);
    if (guesses) {
      txn_.assume(expect::equals("0"), Op::scard, keys_.shared(root->id));
      continue;
    }
    // The size is guard enough: a member leaves the set only as its head changes.
    txn_.want_fact(Op::scard, keys_.shared(root->id));
    shared_sets.push_back(&txn_.want_reply(Op::smembers, keys_.shared(root->id)));
  }
  txn_.fetch();
  std::vector<std::string_view> ids;
  for (const Reply* shared : shared_sets) {
    for (const Reply& id : shared->items()) ids.push_back(id.text());
  }
  txn_.load_nodes(ids);
  std::vector<Node*> members;
  for (const std::string_view id : ids) {
    if (Node* member = txn_.node(id)) members.push_back(member);
  }
  return members;
}

std::vector<Node*> Settlement::find_held_members_of_erased() {
  std::vector<Node*> members = load_shared(txn_.erased_);
  std::ranges::copy(txn_.relinked_, std::back_inserter(members));
  std::erase_if(members, [](const Node* node) { return node->was_root() || !node->is_dead(); });
  load_holders(members);
  std::erase_if(members, [&](const Node* member) {
    return std::ranges::none_of(holders_of(txn_, *member), survives);
  });
  return members;
}

void Settlement::count_released_slots() {
  // A holder that is not the owner reads only its own entry, so it costs the same and conflicts
  // with nobody however many others there are.
  std::vector<std::tuple<Node*, std::string_view, const Reply*>> stored;
  for (Node* target : txn_.relinked_) {
    for (const auto& [referrer, slots] : target->gained) {
      if (slots >= 0) continue;
      txn_.rely_on(*target->record, Record::Part::owner);
      if (referrer == target->was.owner) txn_.want_referrers(*target->record);
      stored.emplace_back(target, referrer, &txn_.want_slots_held(*target, referrer));
    }
  }
  txn_.fetch();
  for (const auto& [target, referrer, count] : stored) {
    remaining_[{target, referrer}] = slot_count(*count) + target->gained[referrer];
  }
}

std::vector<Node*> Settlement::find_released() {
  std::vector<Node*> released;
  for (Node* target : txn_.relinked_) {
    if (!is_anonymous(target->now.name)) continue;
    const auto lets_go = [&](const auto& change) {
      const std::string_view referrer = change.first;
      const auto remaining = remaining_.find({target, referrer});
      const bool keeps_it =
          target->was_root() ? !is_anonymous(referrer) : referrer == target->was.owner;
      return keeps_it && remaining != remaining_.end() && remaining->second <= 0;
    };
    if (std::ranges::none_of(target->gained, lets_go)) continue;
    if (target->was_root()) {
      load_holders({&target, 1});
      if (std::ranges::any_of(holders_of(txn_, *target), is_alias)) continue;
    }
    released.push_back(target);
  }
  return released;
}

void Settlement::load_holders(std::span<Node* const> nodes) {
  for (const Node* node : nodes) txn_.want_referrers(*node->record);
  std::vector<std::string_view> ids;
  for (const Node* node : nodes) collect_container_referrers(txn_.referrers(*node), ids);
  txn_.load_nodes(ids);
}

void Settlement::displace(std::vector<Node*> level) {
  while (true) {
    std::erase_if(level, [&](Node* node) { return !displaced_.try_emplace(node).second; });
    if (level.empty()) return;
    for (const Node* node : level) {
      if (txn_.nests(*node)) txn_.want_elements(*node->record, node->type);
    }
    load_holders(level);

    std::vector<std::string_view> all_children;
    for (Node* node : level) {
      found_.push_back(node);
      Displaced& displaced = displaced_[node];
      displaced.holders = holders_of(txn_, *node);
      if (!txn_.nests(*node)) continue;
      std::vector<std::string_view>& children = displaced.children;
      collect_targets(txn_.elements(*node), children);
      std::ranges::sort(children);
      children.erase(std::unique(children.begin(), children.end()), children.end());
      std::ranges::copy(children, std::back_inserter(all_children));
    }
    txn_.load_nodes(all_children, {.referrers = true});

    std::vector<Node*> next;
    for (const Node* node : level) {
      for (const std::string_view id : displaced_[node].children) {
        Node* child = txn_.node(id);
        if (child == nullptr || child->was_root()) continue;
        txn_.rely_on(*child->record, Record::Part::owner);
        if (child->was.owner == node->id || child->was.root->dead) next.push_back(child);
      }
    }
    level = std::move(next);
  }
}

void Settlement::place_all() {
  absl::flat_hash_map<const Node*, std::vector<Node*>> waiting_for;
  for (Node* node : found_) {
    Displaced& displaced = displaced_[node];
    for (const Holder& holder : displaced.holders) {
      if (!displaced_.contains(holder.container)) continue;
      ++displaced.unplaced_holders;
      waiting_for[holder.container].push_back(node);
    }
    if (displaced.unplaced_holders == 0) placed_.push_back(node);
  }
  for (size_t i = 0; i < placed_.size(); ++i) {
    Node* node = placed_[i];
    if (node != txn_.promoted_) place(*node, displaced_[node]);
    for (Node* next : waiting_for[node]) {
      if (--displaced_[next].unplaced_holders == 0) placed_.push_back(next);
    }
  }
  if (placed_.size() != found_.size()) {
    throw Corruption(cat(txn_.space().describe(txn_.subject()), ": its references form a cycle"));
  }
}

void Settlement::place(Node& node, const Displaced& displaced) {
  std::vector<Node*> containers;
  for (const Holder& holder : displaced.holders) {
    if (!is_alias(holder) && survives(holder)) containers.push_back(holder.container);
  }
  if (!containers.empty()) {
    const Node* owner = choose_owner(node, containers);
    node.now = {node.id, owner->now.root, owner->id, owner->now.depth + 1};
    // Letting go is never refused, so only a write that stores a reference can be too deep.
    if (node.now.depth > std::max(max_depth, node.was.depth) && !txn_.destinations_.empty()) {
      throw_too_deep(txn_.space().describe(txn_.subject()));
    }
  } else if (std::ranges::any_of(displaced.holders, is_alias)) {
    node.now = {node.id, &node};
    txn_.inherit_lifetime(node);
  } else {
    node.dead = true;
  }
}

Node* Settlement::choose_owner(const Node& node, const std::vector<Node*>& containers) {
  for (Node* container : containers) {
    if (container->id == node.was.owner) return container;
  }
  const auto is_same_tree = [&](const Node* container) {
    return container->now.root == node.was.root;
  };
  const Node* first_tree = containers.front()->now.root;
  const bool deadlines_decide =
      std::ranges::none_of(containers, is_same_tree) &&
      std::ranges::any_of(containers, [&](const Node* c) { return c->now.root != first_tree; });
  return *std::ranges::min_element(containers, {}, [&](const Node* container) {
    const Node& root = *container->now.root;
    return std::tuple(!is_same_tree(container), deadlines_decide ? -deadline_of(root) : 0,
                      root.now.name, container->now.depth, container->id);
  });
}

int64_t Settlement::deadline_of(const Node& root) {
  if (root.policy == Policy::permanent()) return std::numeric_limits<int64_t>::max();
  if (!root.new_deadline) return txn_.stored_deadline(root);
  if (root.new_deadline->kind == Deadline::Kind::at) return root.new_deadline->millis;
  if (!now_) now_ = txn_.space().store().now().time_since_epoch().count();
  return *now_ + root.new_deadline->millis;
}

}  // namespace tenure::engine
