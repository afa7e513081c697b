#pragma once

// The rules of ownership, references and lifetimes, as checks on stored keys.

#include "graph/reader.h"
#include "upkeep/stored_key.h"

#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>

#include <functional>
#include <string>
#include <vector>

namespace tenure::engine {

struct Finding {
  std::string key;  // Without the namespace's prefix.
  std::string description;
};

class Rules {
 public:
  explicit Rules(Reader& reader) : reader_(reader), keys_(reader.keys()) {}

  // Throws Corruption if a key cannot be read at all.
  std::vector<Finding> check(std::span<const std::string> keys);

  // In all so far. A new Rules would read them again for any of their children.
  size_t slots_of_large_parents() const { return slots_of_large_parents_; }

 private:
  using Counts = absl::flat_hash_map<std::string_view, int64_t>;

  // A rule that needs one more read. Those of a page go in one round trip.
  struct Deferred {
    const Reply* answer;
    std::function<bool(const Reply&)> holds;
    Finding otherwise;
  };

  // In rules.cpp.
  void prefetch(std::span<const StoredKey> page);
  void prefetch_holders(std::vector<const Node*> level);
  void check_key(const StoredKey& key);
  void check_leftover(const StoredKey& key);
  void check_members(const StoredKey& key);

  // In rules_objects.cpp.
  void check_alias(const Record& alias, const Node& target);
  void check_lifetime(const Node& root);
  void check_place(const Node& member);
  void check_elements(const Node& container);
  void check_referrers(const Node& container);
  // For a reference that leaves its tree. `keeper` is the root whose tree must have the Link.
  void check_border(std::string_view referrer, const Node& keeper, const Node& target);
  bool reaches_a_cycle(const Node& start);

  // The ids that a tree's root lists. They are there after the next fetch.
  const Reply& want_members(const Node& root);
  // By child's id, how many of the container's slots hold it.
  const Counts& slots_of(const Node& container);
  void report(std::string description) { findings_.push_back({key_, std::move(description)}); }
  // Reports `otherwise` unless the answer, once it has been fetched, passes `holds`.
  void expect(const Reply& answer, std::function<bool(const Reply&)> holds, std::string otherwise);
  static std::function<bool(const Reply&)> is_number(int64_t number);
  void expect_member(const std::string& set, std::string_view member, std::string otherwise);

  Reader& reader_;
  const Keys& keys_;
  std::string key_;  // The one being checked.
  std::vector<Finding> findings_;
  std::vector<Deferred> deferred_;
  absl::node_hash_map<const Node*, Counts> slots_;
  absl::flat_hash_map<const Node*, const Reply*> members_;
  absl::flat_hash_set<const Node*> acyclic_;
  size_t slots_of_large_parents_ = 0;
};

}  // namespace tenure::engine
