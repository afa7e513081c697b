#include "graph/transaction.h"

#include "graph/settlement.h"
#include "layout/change.h"
#include "layout/slot.h"
#include "runtime/random.h"

#include <limits>

namespace tenure::engine {

void Transaction::want_default_policy() {
  if (default_policy_ != nullptr) return;
  default_policy_ = &want_fact(Op::hget, keys().settings(), field::policy);
}

Policy Transaction::default_policy() {
  want_default_policy();
  if (default_policy_->is_nil()) fetch();
  return space().learn_default(*default_policy_);
}

void Transaction::changed(Node& node) {
  stamp_change(batch(), node.record->key, node.type);
  Node& root = *node.now.root;
  const DeadlineUpdate update = deadline_update(node, root.policy);
  if (update == DeadlineUpdate::restart) {
    extend(root, Deadline::starting(root.policy));
  } else if (update == DeadlineUpdate::reapply) {
    root.needs_own_deadline = true;
    queue_root(root);
  }
}

void Transaction::gain(Node& target, std::string_view referrer, int64_t slots) {
  if (target.gained.empty()) relinked_.push_back(&target);
  target.gained[referrer] += slots;
}

void Transaction::link(Node& holder, Node& target, std::string_view slot) {
  gain(target, holder.id, 1);
  destinations_.insert(holder.now.root);
  if (!is_loose(slot)) firm_links_.emplace_back(&holder, &target);
}

void Transaction::release(Node& holder, std::span<const Reply> slots) {
  std::vector<std::string_view> ids;
  collect_targets(slots, ids);
  load_nodes(ids, {.referrers = true});
  for (const std::string_view id : ids) {
    if (Node* target = node(id)) {
      gain(*target, holder.id, -1);
    } else {
      write(Op::srem, keys().links(holder.was.root->id), Link{id, holder.id}.text());
    }
  }
}

void Transaction::disown(Node& member, size_t& removed) {
  if (member.gained.empty()) gain(member, member.was.owner, -std::numeric_limits<int>::max());
  removed_keys_ = &removed;
}

void Transaction::refuse_cycles(Node& holder, std::span<Node* const> targets) {
  // Looking up from the holder usually meets a few containers; looking down would read the targets.
  absl::flat_hash_set<const Node*> suspects;
  for (const Node* target : targets) {
    if (target == &holder || nests(*target)) suspects.insert(target);
  }
  if (suspects.empty()) return;

  absl::flat_hash_set<const Node*> seen{&holder};
  for (std::vector<Node*> level{&holder}; !level.empty();) {
    for (Node* above : level) {
      if (suspects.contains(above)) {
        throw CyclicReference(cat(space().describe(holder.was.name), " cannot hold ",
                                  space().describe(above->was.name), ": that would be a cycle"));
      }
      want_referrers(*above->record);
    }
    std::vector<std::string_view> ids;
    for (const Node* above : level) collect_container_referrers(referrers(*above), ids);
    load_nodes(ids);
    level.clear();
    for (const std::string_view id : ids) {
      Node* next = node(id);
      if (next != nullptr && seen.insert(next).second) level.push_back(next);
    }
  }
}

bool Transaction::erase_name(std::string_view name) {
  Record& found = record(name);
  if (found.is(Head::Kind::absent)) return false;
  Node* object = named(name);
  if (found.is(Head::Kind::root)) {
    write(Op::unlink, found.key, keys().elements(name), keys().referrers(name));
    erased_.push_back(object);
  } else {
    write(Op::unlink, found.key);
  }
  if (object == nullptr) return false;
  if (found.is(Head::Kind::alias)) {
    gain(*object, found.name, -1);
  } else {
    object->dead = true;
    untie(*object);
  }
  return true;
}

Node& Transaction::create_root(std::string_view name, std::string_view id) {
  Node& root = add_node(
      {.id = keep(id), .type = id.empty() ? any_scalar : type_of_id(id), .now = {keep(name)}});
  root.now.root = &root;
  // An expired container's referrers stay until it is reclaimed.
  if (root.is_container()) write(Op::unlink, keys().elements(name), keys().referrers(name));
  write(Op::hset, keys().record(name), field::created, NowPlus{});
  return root;
}

void Transaction::create_alias(std::string_view name, Node& target) {
  gain(target, keep(name), 1);
  write(Op::hset, keys().record(name), field::head,
        alias_head(target.id, target.now.root->now.name));
}

Node& Transaction::introduce_member(std::string_view id, Node& root, int depth) {
  id = keep(id);
  return add_node({.id = id, .type = type_of_id(id), .now = {id, &root, {}, depth}});
}

void Transaction::queue_root(Node& root) {
  if (!std::exchange(root.is_queued, true)) roots_.push_back(&root);
}

void Transaction::untie(const Node& root) {
  if (!root.was_root() || root.record->head.policy.kind() != Policy::Kind::leased) return;
  const Record& lease = record(lease_name(root.record->head.policy));
  write(Op::srem, keys().members(lease.name), root.was.name);
}

void Transaction::set_lifetime(Node& root, const Policy& policy) {
  const bool was_permanent = root.record != nullptr && root.policy == Policy::permanent();
  if (was_permanent && root.is_container() && policy != Policy::permanent()) {
    starting_to_expire_.push_back(&root);
  }
  if (policy.kind() != Policy::Kind::leased) {
    set_lifetime(root, policy, Deadline::starting(policy));
    return;
  }
  const Record& lease = record(lease_name(policy));
  set_lifetime(root, policy, Deadline::at(lease.deadline));
}

void Transaction::set_lifetime(Node& root, const Policy& policy, Deadline deadline) {
  untie(root);
  if (policy.kind() == Policy::Kind::leased) {
    Record& lease = record(lease_name(policy));
    if (!lease.is(Head::Kind::lease)) {
      throw LifecycleError(cat(space().describe(root.now.name),
                               ": the lease has ended, or belongs to another namespace"));
    }
    rely_on(lease, Record::Part::deadline);
    write(Op::sadd, keys().members(lease.name), root.now.name);
    write(Op::hset, lease.key, field::rev, random_token());
    Deadline::at(lease.deadline).apply_to_root(batch(), lease.key, keys().members(lease.name));
  }
  root.policy = policy;
  cut_short(root, deadline);
}

void Transaction::cut_short(Node& root, Deadline deadline) {
  root.new_lifetime = true;
  extend(root, deadline);
}

void Transaction::extend(Node& root, Deadline deadline) {
  root.new_deadline = deadline;
  queue_root(root);
}

void Transaction::track(Node& root) {
  root.must_track = true;
  queue_root(root);
}

void Transaction::inherit_lifetime(Node& node) {
  const Node& old_root = *node.was.root;
  const int64_t deadline = stored_deadline(old_root);
  set_lifetime(node, old_root.record->head.policy,
               deadline < 0 ? Deadline{} : Deadline::at(deadline));
  track(node);
}

void Transaction::promote(Node& target, std::string_view name) {
  name = keep(name);
  const std::string_view old_name = target.was.name;
  rely_on(*target.record, Record::Part::rev);
  if (referrers(target).empty()) {
    throw Corruption(cat(space().describe(old_name), ": its list of referrers is missing"));
  }
  const bool has_elements = fact(Op::exists, keys().elements(old_name)).integer() != 0;
  write(Op::unlink, keys().elements(name));
  write(Op::rename, keys().record(old_name), keys().record(name));
  write(Op::rename, keys().referrers(old_name), keys().referrers(name));
  if (has_elements) write(Op::rename, keys().elements(old_name), keys().elements(name));
  write(Op::hdel, keys().record(name), field::hold, field::owner);
  write(Op::hset, keys().record(target.id), field::head, named_head(name));

  target.now = {name, &target};
  inherit_lifetime(target);
  gain(target, name, -1);
  if (!is_anonymous(old_name)) create_alias(old_name, target);
  promoted_ = &target;
}

void Transaction::write_root(Node& root) {
  const std::string key = keys().record(root.now.name);
  const bool is_new = root.record == nullptr;
  if (root.needs_own_deadline && !root.new_deadline) {
    root.new_deadline = Deadline::at(stored_deadline(root));
  }
  if (root.new_lifetime) {
    write(Op::hset, key, field::head,
          root.is_container() ? root_head(root.id, root.policy) : scalar_head(root.policy));
    if (!is_new && root.is_container()) rely_on(*root.record, Record::Part::tracked);
  }

  const bool was_tracked = !is_new && !root.record->tracked.empty();
  const bool starts_tracking = root.must_track && !was_tracked;
  if (starts_tracking) {
    write(Op::hset, key, field::tracked, "1");
    if (!is_anonymous(root.now.name)) {
      write(Op::hset, keys().record(root.id), field::head, named_head(root.now.name));
    }
  }
  if (starts_tracking || (was_tracked && root.new_lifetime)) {
    // A stored deadline that has moved since was only extended, and an early entry does no harm.
    const bool expires = root.policy != Policy::permanent();
    const Deadline stored = expires && !is_new ? Deadline::at(root.record->deadline) : Deadline{};
    root.new_deadline.value_or(stored).schedule(batch(), keys(), root.id);
  }

  if (!root.new_deadline) return;
  const bool had_deadline = !is_new && root.record->head.policy != Policy::permanent();
  if (root.new_deadline->kind == Deadline::Kind::none && !had_deadline) return;
  root.new_deadline->apply_to_root(batch(), key,
                                   root.is_container() ? keys().elements(root.now.name) : "");
}

void Transaction::prepare(Holding holding, std::string_view own_hold) {
  if (!relinked_.empty() || !erased_.empty() || !starting_to_expire_.empty()) {
    Settlement(*this).run();
  }
  for (Node* root : roots_) {
    if (root->is_root() && !root->dead) write_root(*root);
  }
  if (batch().view().commands.empty()) return require_consistent();
  if (holding != Holding::trees) return;
  for (const Record* tree : trees()) {
    if (!tree->hold.empty() && tree->hold != own_hold) throw Blocked{std::string(tree->key)};
    batch().guard(expect::equals_or_absent(own_hold), Op::hget, Borrowed{tree->key}, field::hold);
  }
}

void Transaction::send() {
  if (batch().view().commands.empty()) return;
  Replies replies;
  space().write(batch(), replies, subject());
  if (met_a_writer(replies)) throw Conflict{};
  for (const auto& [command, total] : counted_) {
    *total += static_cast<size_t>(replies[command].integer());
  }
}

}  // namespace tenure::engine
