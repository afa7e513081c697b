// The rules of ownership, applied to the whole graph after each call.

#include <algorithm>

#include "model.h"

namespace tenure::test {

class Model::Settlement {
 public:
  Settlement(Model& model, const Model& before, const Choose& choose, bool exact_time)
      : model_(model), before_(before), choose_(choose), exact_time_(exact_time) {}

  void run(Tally& tally) {
    // A cycle is refused even if the same call lets go of it.
    for (const auto& [id, node] : model_.nodes) visit(id);
    open_.clear();
    seen_.clear();
    order_.clear();
    for (const auto& [name, id] : model_.names) visit(id);
    for (const Id id : model_.erased_) {
      if (seen_.contains(id)) errors_.insert("ObjectReferenced");
    }
    if (!errors_.empty()) throw Refusal{errors_};
    std::erase_if(model_.nodes, [&](const auto& entry) { return !seen_.contains(entry.first); });

    std::ranges::reverse(order_);  // Holders come before what they hold.
    for (const Id id : order_) {
      renew(id, /*only_if_placed_before=*/true);
      place(id);
    }
    for (const Id id : order_) renew(id, /*only_if_placed_before=*/false);
    refuse_exposures();
    for (const std::string& event : events_) ++tally[event];
  }

 private:
  void visit(Id id) {
    if (open_.contains(id)) errors_.insert("CyclicReference");
    if (!model_.nodes.contains(id) || !seen_.insert(id).second) return;
    open_.insert(id);
    for (const Slot& slot : model_.nodes[id].slots) visit(slot.child);
    open_.erase(id);
    order_.push_back(id);
  }

  void renew(Id id, bool only_if_placed_before) {
    if (!model_.changed_.contains(id) || (only_if_placed_before && needs_owner(id))) return;
    const Id root = model_.root(id);
    const Policy policy = model_.nodes[root].policy;
    if (policy.kind() == Policy::Kind::sliding) model_.start_clock(root, policy);
  }

  bool needs_owner(Id id) const {
    const Node& node = model_.nodes.at(id);
    if (!node.name.empty()) return false;
    if (node.owner == 0) return model_.aliases(id).empty();
    return std::ranges::count(model_.holders(id), node.owner) == 0;
  }

  void place(Id id) {
    if (!needs_owner(id)) return;
    Node& node = model_.nodes[id];
    const Id former = before_.nodes.contains(id) ? before_.root(id) : 0;
    const std::vector<Id> heirs = heirs_of(id, former);
    if (heirs.empty()) {
      node.owner = 0;
      node.policy = before_.nodes.at(former).policy;
      node.deadline = before_.nodes.at(former).deadline;
      events_.emplace_back("came to own itself");
      return;
    }
    node.owner = heirs.size() == 1 ? heirs[0] : choose_(id, heirs);
    if (former == 0) return;
    events_.emplace_back(model_.root(id) == former ? "passed within a tree"
                                                   : "passed between trees");
  }

  // The holders that a node from the tree `former` may pass to.
  std::vector<Id> heirs_of(Id id, Id former) const {
    std::vector<Id> heirs = model_.holders(id);
    const auto keep_best = [&](const auto& rank) {
      if (heirs.empty()) return;
      const auto best = rank(std::ranges::min(heirs, {}, rank));
      std::erase_if(heirs, [&](Id holder) { return rank(holder) != best; });
    };
    const auto tree = [&](Id holder) -> const Node& {
      return model_.nodes.at(model_.root(holder));
    };
    keep_best([&](Id holder) { return model_.root(holder) != former; });
    keep_best([&](Id holder) { return -tree(holder).deadline.time_since_epoch(); });
    keep_best([&](Id holder) {
      const Node& root = tree(holder);
      if (!exact_time_ && root.policy != Policy::permanent()) return std::string();
      return root.name.empty() ? std::string("~") : root.name;
    });
    return heirs;
  }

  static bool is_exposed(const Model& model, Id holder, Id target) {
    if (!model.nodes.contains(holder) || !model.nodes.contains(target)) return false;
    const Id root = model.root(target);
    return model.nodes.at(target).name.empty() && root != model.root(holder) &&
           model.nodes.at(root).policy != Policy::permanent();
  }

  // Letting go may expose a slot. Storing a live container, or a new policy, may not.
  void refuse_exposures() const {
    std::set<Id> written;
    for (const auto& [id, node] : model_.nodes) {
      const bool has_new_policy = node.owner == 0 && before_.nodes.contains(id) &&
                                  before_.root(id) == id &&
                                  before_.nodes.at(id).policy != node.policy;
      if (has_new_policy || std::ranges::any_of(node.slots, &Slot::fresh)) {
        written.insert(model_.root(id));
      }
    }
    for (const auto& [id, node] : model_.nodes) {
      for (const Slot& slot : node.slots) {
        if (slot.loose || !is_exposed(model_, id, slot.child)) continue;
        if (slot.fresh || !before_.nodes.contains(id)) refuse("LifecycleError");
        if (is_exposed(before_, id, slot.child)) continue;
        if (written.contains(model_.root(id)) || written.contains(model_.root(slot.child))) {
          refuse("LifecycleError");
        }
      }
    }
  }

  Model& model_;
  const Model& before_;
  const Choose& choose_;
  bool exact_time_;
  std::set<Id> open_;
  std::set<Id> seen_;
  std::vector<Id> order_;
  std::set<std::string> errors_;
  std::vector<std::string> events_;
};

void Model::settle(const Model& before, const Choose& choose, bool exact_time, Tally& tally) {
  Settlement(*this, before, choose, exact_time).run(tally);
  for (auto& [id, node] : nodes) {
    for (Slot& slot : node.slots) slot.fresh = false;
  }
  shared_.clear();
  changed_.clear();
  erased_.clear();
}

}  // namespace tenure::test
