#pragma once

// A read of the object graph and a change to it that commit as one guarded batch.
//
// An operation writes its own container's elements and says what it linked, released, erased or
// gave a lifetime. The commit works out what follows from that (graph/settlement.h), and writes the
// deadlines last.

#include "graph/reader.h"

#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include <vector>

namespace tenure::engine {

// Another operation holds a tree that this one needs. The attempt starts over when that ends.
struct Blocked {
  std::string key;  // Of the record of the tree's root.
};

class Transaction : public Reader {
 public:
  // What it holds when it keeps losing. Only a lease's renewal holds the lease, so that nothing can
  // keep a renewal waiting; the others wait for holds on trees and leases alike.
  enum class Holding : uint8_t { trees, leases, nothing };

  using Reader::Reader;

  // Adds a command to the commit, and returns its index.
  template <class... Args>
  size_t write(Op op, const Args&... args) {
    return batch().add(op, args...);
  }
  // The commit, for code that adds to a Batch.
  Batch& writes() { return batch(); }
  // Once committed, adds that command's integer reply to `total`.
  void count_reply(size_t command, size_t& total) { counted_.emplace_back(command, &total); }
  void mark_as_freeing_memory() { batch().mark_as_freeing_memory(); }

  // The namespace's default, which also proves that it exists. Throws NotFound.
  void want_default_policy();
  Policy default_policy();

  // The object's own contents have been written: stamps it, and renews a sliding tree.
  void changed(Node& node);

  // `holder` gains a slot with `target`. Unless `slot` is loose, the commit refuses a target that
  // another, expiring tree owns.
  void link(Node& holder, Node& target, std::string_view slot);
  // `holder` loses these slots, of which only the references matter.
  void release(Node& holder, std::span<const Reply> slots);
  // Releases a member whose owner was lost to damage. Once committed, adds the keys that went with
  // it to `removed`.
  void disown(Node& member, size_t& removed);
  // Throws CyclicReference if `holder` cannot hold all of `targets`.
  void refuse_cycles(Node& holder, std::span<Node* const> targets);

  // Frees a name, whatever it holds, and returns whether that was a live object or alias. The
  // commit throws ObjectReferenced for a container that is still referred to.
  bool erase_name(std::string_view name);
  void allow_erasing_referenced() { allow_erasing_referenced_ = true; }

  // These three need a free name, or an unused id.
  // A root without elements, or a scalar without a value if `id` is empty. It needs a lifetime.
  Node& create_root(std::string_view name, std::string_view id);
  void create_alias(std::string_view name, Node& target);
  // Only introduces a member that the caller writes, so that it can be a holder.
  Node& introduce_member(std::string_view id, Node& root, int depth);

  // Gives a root a policy, and starts its clock or sets the deadline. Throws LifecycleError for a
  // lease that has ended.
  void set_lifetime(Node& root, const Policy& policy);
  void set_lifetime(Node& root, const Policy& policy, Deadline deadline);
  // These two move only the deadline. cut_short() also moves the entry in the due index, which may
  // be early but never late.
  void extend(Node& root, Deadline deadline);
  void cut_short(Node& root, Deadline deadline);
  // The tree is about to have more than its root's two keys, so it will need reclaiming.
  void track(Node& root);

  // Makes the alias `name` the target's own name.
  void promote(Node& target, std::string_view name);

  // For a first attempt: it may guess what is usually true, and fails a guard if it is not.
  void allow_guesses() { may_guess_ = true; }

  // Throws Conflict, Blocked, or an error if the change breaks a rule. Nothing is sent before
  // send().
  void prepare(Holding holding, std::string_view own_hold);
  void send();

 private:
  friend class Settlement;

  // Counts so many more slots, or fewer, in which `referrer` holds `target`.
  void gain(Node& target, std::string_view referrer, int64_t slots);
  // For a node that becomes a root: the policy and deadline of the tree that it was in.
  void inherit_lifetime(Node& node);
  // Has prepare() call write_root() for it, once.
  void queue_root(Node& root);
  // Takes a root off the list of its lease, if it has one.
  void untie(const Node& root);
  void write_root(Node& root);

  const Reply* default_policy_ = nullptr;
  std::vector<Node*> relinked_;  // Those with something in `gained`.
  std::vector<Node*> erased_;    // Named containers.
  std::vector<Node*> roots_;     // Those with a lifetime, deadline or tracking to write.
  std::vector<std::pair<Node*, Node*>> firm_links_;  // Holder and target.
  Node* promoted_ = nullptr;                         // See promote().
  size_t* removed_keys_ = nullptr;                   // See disown().
  absl::flat_hash_set<const Node*> destinations_;    // The roots of the trees that gain a link.
  std::vector<Node*> starting_to_expire_;            // Roots that were permanent.
  bool allow_erasing_referenced_ = false;
  bool may_guess_ = false;
  std::vector<std::pair<size_t, size_t*>> counted_;  // See count_reply().
};

// Runs `body` and commits what it wrote, starting over whenever what it read has changed. So `body`
// may run more than once, and only its last run counts. Throws Unavailable if that never ends.
void transact(const Space& space, std::string_view subject,
              absl::FunctionRef<void(Transaction&)> body,
              Transaction::Holding holding = Transaction::Holding::trees);

}  // namespace tenure::engine
