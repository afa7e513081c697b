#pragma once

// Works out what a transaction's links, releases and erasures mean for ownership, and writes it.
//
// Invariants, before and after:
//   - An owned container is held by its owner, and is in its owner's tree, one level deeper.
//   - An anonymous root is held by an alias.
//   - A live container's referrer entries are exact, but for those of referrers that have died.
//   - A reference across a tree's border has a Link, and its target is a root or in the tree's
//     shared set.
//
// A container is *displaced* if its owner let go of it, if its tree is erased while something
// outside holds it, or if it is below one that is displaced. Each is placed after all that hold it,
// which is possible because there are no cycles. The rest of an erased tree is left to the
// reclaimer.

#include "graph/transaction.h"

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <vector>

namespace tenure::engine {

// Adds the containers among a node's referrer entries to `ids`.
void collect_container_referrers(std::span<const Reply> entries,
                                 std::vector<std::string_view>& ids);

// The names of the aliases and containers that hold a node, as the transaction leaves it. Sorted.
std::vector<std::string> referrer_names(Reader& reader, const Node& node);

// Whether there is one, usually without reading them all.
bool has_referrers(Reader& reader, const Node& node);

[[noreturn]] void throw_referenced(const Space& space, std::string_view name,
                                   std::vector<std::string> referrers);

struct Holder {
  std::string_view name;  // Its referrer entry.
  Node* container;        // Null for an alias.
};

// What holds a node after the transaction's links and releases, without those that died before it.
std::vector<Holder> holders_of(Reader& reader, const Node& node);

class Settlement {
 public:
  explicit Settlement(Transaction& transaction) : txn_(transaction), keys_(transaction.keys()) {}

  // Throws ObjectReferenced, LifecycleError or LimitExceeded.
  void run();

 private:
  struct Displaced {
    std::vector<Holder> holders;
    std::vector<std::string_view> children;  // Ids, once each.
    size_t unplaced_holders = 0;
  };

  // What becomes of a holder's reference.
  enum class Reference : uint8_t { stays, goes };

  // In settlement.cpp: deciding.
  void count_released_slots();
  std::vector<Node*> find_released();
  std::vector<Node*> find_held_members_of_erased();
  std::vector<Node*> load_shared(std::span<Node* const> roots);
  void load_holders(std::span<Node* const> nodes);
  void displace(std::vector<Node*> level);
  void place_all();
  void place(Node& node, const Displaced& displaced);
  Node* choose_owner(const Node& node, const std::vector<Node*>& containers);
  int64_t deadline_of(const Node& root);

  // In settlement_rules.cpp.
  void refuse_erasing_referenced();
  void refuse_exposures();
  void refuse_if_newly_exposed(Node& holder, const Node& target);

  // In settlement_writes.cpp.
  void write_all();
  void write_counts(Node& target);
  void write_departure(const Node& node);
  void write_arrival(Node& node, const Displaced& displaced);
  void write_children(Node& node, const Displaced& displaced);
  void write_link(const Holder& holder, Node& target, Reference reference);

  Transaction& txn_;
  const Keys& keys_;
  // By target and referrer, for each entry that the transaction lowers: the slots that remain.
  absl::flat_hash_map<std::pair<const Node*, std::string_view>, int64_t> remaining_;
  absl::flat_hash_map<const Node*, Displaced> displaced_;
  std::vector<Node*> found_;    // The displaced, as they were found.
  std::vector<Node*> placed_;   // The same, holders first.
  std::optional<int64_t> now_;  // The store's time in milliseconds, read at most once.
};

}  // namespace tenure::engine
