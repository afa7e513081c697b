// What a settlement writes, once it has decided where each container goes.

#include "graph/settlement.h"
#include "layout/slot.h"
#include "runtime/random.h"

namespace tenure::engine {
namespace {

bool changes_tree(const Node& node) { return node.dead || node.now.root != node.was.root; }

bool root_is_renamed(const Node& node) {
  return node.now.root->now.name != node.was.root->was.name;
}

}  // namespace

void Settlement::write_all() {
  for (const Node* root : txn_.erased_) {
    if (!root->record->tracked.empty()) Deadline::passed().schedule(txn_.writes(), keys_, root->id);
  }
  for (Node* target : txn_.relinked_) write_counts(*target);
  for (Node* node : placed_) {
    const Displaced& displaced = displaced_[node];
    if (changes_tree(*node)) write_departure(*node);
    if (node->dead) {
      const size_t unlink = txn_.write(Op::unlink, keys_.record(node->id), keys_.elements(node->id),
                                       keys_.referrers(node->id));
      if (txn_.removed_keys_ != nullptr) txn_.count_reply(unlink, *txn_.removed_keys_);
    } else {
      write_arrival(*node, displaced);
    }
    if (changes_tree(*node)) write_children(*node, displaced);
  }
}

void Settlement::write_counts(Node& target) {
  const std::string key = keys_.referrers(target.now.name);
  for (const auto& [referrer, slots] : target.gained) {
    const bool held = slots >= 0 || remaining_[{&target, referrer}] > 0;
    Node* container = is_anonymous(referrer) ? txn_.node(referrer) : nullptr;
    if (container != nullptr || !is_anonymous(referrer)) {
      write_link({referrer, container}, target, held ? Reference::stays : Reference::goes);
    }
    if (target.is_dead()) continue;
    if (!held) {
      txn_.write(Op::hdel, key, referrer);
    } else if (slots != 0) {
      txn_.write(Op::hincrby, key, referrer, slots);
    }
  }
  if (target.is_dead()) return;
  txn_.write(Op::hset, keys_.record(target.now.name), field::refrev, random_token());
}

void Settlement::write_departure(const Node& node) {
  const std::string_view tree = node.was.root->id;
  if (!node.was_root()) {
    txn_.write(Op::srem, keys_.members(tree), node.id);
    txn_.write(Op::srem, keys_.shared(tree), node.id);
    return;
  }
  // It owned itself, and its whole tree goes where it goes.
  txn_.untie(node);
  txn_.write(Op::unlink, keys_.members(tree), keys_.shared(tree), keys_.links(tree));
  Deadline{}.schedule(txn_.writes(), keys_, tree);
  if (node.dead) return;
  txn_.write(Op::hdel, node.record->key, field::tracked, field::hold);
  Deadline{}.apply_to_root(txn_.writes(), node.record->key, keys_.elements(node.id));
}

void Settlement::write_arrival(Node& node, const Displaced& displaced) {
  Node& root = *node.now.root;
  const std::string key = keys_.record(node.now.name);
  const bool moves = changes_tree(node) || root_is_renamed(node);
  if (node.is_root()) {
    txn_.write(Op::hdel, key, field::owner);
  } else if (moves || node.now.depth != node.was.depth || node.now.owner != node.was.owner) {
    txn_.write(Op::hset, key, field::head, member_head(root.id, node.now.depth, root.now.name),
               field::owner, node.now.owner);
    if (changes_tree(node)) txn_.write(Op::sadd, keys_.members(root.id), node.id);
    txn_.track(root);
  }
  if (!moves) return;

  for (const Holder& holder : displaced.holders) {
    write_link(holder, node, Reference::stays);
    if (holder.container == nullptr) {
      txn_.write(Op::hset, keys_.record(holder.name), field::head,
                 alias_head(node.id, root.now.name));
    } else if (holder.container->is_dead()) {
      // No Link leads the reclaimer from an erased tree to a member that has left it.
      txn_.write(Op::hdel, keys_.referrers(node.now.name), holder.name);
    }
  }
}

void Settlement::write_children(Node& node, const Displaced& displaced) {
  for (const std::string_view id : displaced.children) {
    Node* child = txn_.node(id);
    if (child == nullptr) {
      txn_.write(Op::srem, keys_.links(node.was.root->id), Link{id, node.id}.text());
      continue;
    }
    write_link({node.id, &node}, *child, Reference::stays);
    if (!node.dead || child->is_dead()) continue;
    txn_.write(Op::hdel, keys_.referrers(child->now.name), node.id);
    txn_.write(Op::hset, keys_.record(child->now.name), field::refrev, random_token());
  }
}

void Settlement::write_link(const Holder& holder, Node& target, Reference reference) {
  // The tree that keeps the Link, before and after.
  Node* before = target.was.root;
  Node* after = target.now.root;
  if (const Node* container = holder.container) {
    before = container->was.root != before ? container->was.root : nullptr;
    after = container->now.root != after && !container->is_dead() ? container->now.root : nullptr;
  }
  if (reference == Reference::goes || target.is_dead()) after = nullptr;
  if (before == nullptr && after == nullptr) return;

  const std::string link = Link{target.id, holder.name}.text();
  if (before != nullptr && before != after) {
    txn_.write(Op::srem, keys_.links(before->id), link);
  }
  if (after == nullptr) return;
  txn_.write(Op::sadd, keys_.links(after->id), link);
  txn_.track(*after);
  txn_.track(*target.now.root);
  if (!target.is_root()) txn_.write(Op::sadd, keys_.shared(target.now.root->id), target.id);
}

}  // namespace tenure::engine
