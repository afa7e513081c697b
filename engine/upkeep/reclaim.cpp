#include "upkeep/reclaim.h"

#include "graph/transaction.h"
#include "layout/slot.h"

#include <algorithm>

namespace tenure::engine {
namespace {

constexpr size_t keys_per_member = 3;
// Its shared set, the record under its id, and its root's three keys.
constexpr size_t keys_per_tree = 5;
// Bounds on one batch, whatever the limit.
constexpr size_t most_trees = 128;
constexpr size_t most_keys = 3000;

// One transaction's share of a step.
class Round {
 public:
  Round(Transaction& txn, size_t limit, ReclaimStep& step)
      : txn_(txn), keys_(txn.keys()), limit_(limit), step_(step) {}

  // `first` gets the id of the first tree that is due, before any of that tree is read.
  void run(size_t tree_limit, std::string& first) {
    const size_t most = std::clamp<size_t>(limit_ / keys_per_member, 1, tree_limit);
    const Reply& due =
        txn_.want_reply(Op::zrangebyscore, keys_.due(), "-inf", NowPlus{}, "LIMIT", 0, most + 1);
    txn_.fetch();
    if (!due.items().empty()) first = due.items().front().text();
    step_.more_due = due.items().size() > most;
    std::vector<Tree> trees;
    std::vector<std::string_view> ids;
    for (const Reply& id : due.items().first(std::min(most, due.items().size()))) {
      ids.push_back(id.text());
      trees.push_back({id.text(), &txn_.want_reply(Op::scard, keys_.links(id.text())),
                       &txn_.want_reply(Op::scard, keys_.members(id.text()))});
    }
    txn_.load_nodes(ids);
    for (Tree& tree : trees) {
      if (left() == 0) step_.more_due = true;
      if (left() != 0) plan(tree);
    }
    txn_.fetch();
    for (const Tree& tree : trees) want_linked(tree);
    txn_.load_nodes(linked_);
    for (const Tree& tree : trees) remove(tree);
    txn_.mark_as_freeing_memory();
  }

 private:
  struct Tree {
    std::string_view id;
    const Reply* link_count;
    const Reply* member_count;
    const Reply* links = nullptr;  // What goes in this round.
    const Reply* members = nullptr;
    bool is_dead = false;
    bool finishes = false;
  };

  size_t left() const { return limit_ - std::min(limit_, step_.spent); }

  // Takes up to `wanted` things from the budget, and at least one if nothing has been done yet.
  size_t afford(size_t wanted, size_t cost) {
    const size_t count = std::min(wanted, std::max<size_t>(left() / cost, step_.spent == 0));
    step_.spent += count * cost;
    return count;
  }

  void plan(Tree& tree) {
    const Record& under_id = txn_.want(tree.id);
    if (under_id.is(Head::Kind::draft)) return abandon(tree.id);
    Node* root = nullptr;
    // A damaged tree is left for check() to name.
    const bool is_readable = survives_damage([&] { root = txn_.node(tree.id); });
    if (root != nullptr || !is_readable) return rearm(tree.id, root);

    tree.is_dead = true;
    const auto links = static_cast<size_t>(tree.link_count->integer());
    const auto members = static_cast<size_t>(tree.member_count->integer());
    // The last removal also takes the set's own key.
    const auto take = [&](size_t count, size_t cost, const std::string& key, const Reply*& taken) {
      const size_t now = afford(count, cost);
      if (now > 0) taken = &txn_.want_reply(Op::srandmember, key, now);
      if (now > 0 && now == count) {
        ++step_.spent;
        ++step_.removed;
      }
      return now == count;
    };
    tree.finishes = take(links, 1, keys_.links(tree.id), tree.links) &&
                    take(members, keys_per_member, keys_.members(tree.id), tree.members) &&
                    afford(1, keys_per_tree) == 1;
    if (!tree.finishes) step_.more_due = true;
  }

  void abandon(std::string_view id) {
    // Its writer may have sent another piece since the entry was read.
    const Reply& due = txn_.fact(Op::zscore, keys_.due(), id);
    const int64_t now = txn_.space().store().now().time_since_epoch().count();
    if (to_integer(due.text()).value_or(0) > now) return;
    step_.spent += 2;
    step_.more_due = true;
    unlink(keys_.record(id), keys_.elements(id));
  }

  void rearm(std::string_view id, const Node* root) {
    ++step_.spent;
    ++step_.finished;
    Deadline next;
    if (root != nullptr && root->was_root() && root->record->deadline >= 0) {
      next = Deadline::at(root->record->deadline);
    }
    next.schedule(txn_.writes(), keys_, id);
  }

  void want_linked(const Tree& tree) {
    if (tree.links == nullptr) return;
    for (const Reply& text : tree.links->items()) {
      const Link link = Link::parse(text.text());
      linked_.push_back(link.target);
      if (is_anonymous(link.referrer)) linked_.push_back(link.referrer);
      txn_.want(link.referrer);
    }
  }

  void remove(const Tree& tree) {
    if (!tree.is_dead) return;
    const Record& under_id = txn_.want(tree.id);
    const std::string_view root = under_id.is(Head::Kind::named) ? under_id.head.name : tree.id;
    const Record& at_root = txn_.want(root);
    // The store may only be hiding the root's keys. Were its clock to step back after this round,
    // they would return without their members.
    if (at_root.is(Head::Kind::absent)) unlink(at_root.key, keys_.elements(root));

    if (tree.links != nullptr) {
      for (const Reply& link : tree.links->items()) {
        survives_damage([&] { remove_link(Link::parse(link.text())); });
        txn_.write(Op::srem, keys_.links(tree.id), link.text());
      }
    }
    if (tree.members != nullptr) {
      std::vector<std::string_view> ids;
      for (const Reply& member : tree.members->items()) {
        const std::string_view id = ids.emplace_back(member.text());
        if (is_id(id)) unlink(keys_.record(id), keys_.elements(id), keys_.referrers(id));
      }
      if (!ids.empty()) txn_.write(Op::srem, keys_.members(tree.id), ids);
    }
    if (!tree.finishes) return;
    // A later container under the root's name has its own referrers there.
    if (!at_root.is(Head::Kind::root)) unlink(keys_.referrers(root));
    unlink(under_id.key, keys_.shared(tree.id));
    Deadline{}.schedule(txn_.writes(), keys_, tree.id);
    ++step_.finished;
  }

  void remove_link(const Link& link) {
    const Node* target = txn_.node(link.target);
    if (!is_anonymous(link.referrer)) {
      const Record& alias = txn_.want(link.referrer);
      const bool is_stale =
          target == nullptr && alias.is(Head::Kind::alias) && alias.head.id == link.target;
      if (is_stale) unlink(alias.key);
    } else if (target != nullptr && txn_.node(link.referrer) == nullptr) {
      txn_.count_reply(txn_.write(Op::hdel, keys_.referrers(target->was.name), link.referrer),
                       step_.removed);
    }
  }

  template <class... Key>
  void unlink(const Key&... keys) {
    txn_.count_reply(txn_.write(Op::unlink, keys...), step_.removed);
  }

  Transaction& txn_;
  const Keys& keys_;
  size_t limit_;
  ReclaimStep& step_;
  std::vector<std::string_view> linked_;
};

// A key of the wrong type fails every read in its batch. The trees then go one at a time, and the
// one that cannot be read leaves the index, for check() to name.
ReclaimStep take_round(const Space& space, size_t limit) {
  ReclaimStep step;
  std::string first;
  const auto attempt = [&](size_t tree_limit) {
    const auto round = [&](Transaction& txn) {
      step = {};
      first.clear();
      Round(txn, limit, step).run(tree_limit, first);
    };
    transact(space, "", round, Transaction::Holding::nothing);
  };
  if (survives_damage([&] { attempt(most_trees); })) return step;
  try {
    attempt(1);
  } catch (const Corruption&) {
    if (first.empty()) throw;
    Batch batch;
    Deadline{}.schedule(batch, space.keys(), first);
    batch.mark_as_freeing_memory();
    space.store().run(batch);
    step = {};
    step.finished = 1;
    step.more_due = true;
  }
  return step;
}

}  // namespace

ReclaimStep reclaim(const Space& space, size_t limit) {
  ReclaimStep total;
  do {
    const ReclaimStep step =
        take_round(space, std::clamp<size_t>(limit - total.spent, 1, most_keys));
    total.removed += step.removed;
    total.spent += std::max<size_t>(step.spent, 1);
    total.finished += step.finished;
    total.more_due = step.more_due;
  } while (total.more_due && total.spent + least_useful_limit <= limit);
  return total;
}

size_t reclaim_all_due(const Space& space) {
  Batch counting;
  counting.add(Op::zcount, space.keys().due(), "-inf", NowPlus{});
  Replies count;
  space.read(counting, count, "");
  const auto due = static_cast<size_t>(count[0].integer());
  size_t removed = 0;
  for (size_t finished = 0; finished < due;) {
    const ReclaimStep step = reclaim(space, most_keys);
    removed += step.removed;
    finished += step.finished;
    if (!step.more_due) break;
  }
  return removed;
}

}  // namespace tenure::engine
