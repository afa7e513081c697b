#pragma once

#include "graph/record.h"
#include "layout/change.h"
#include "layout/keys.h"

#include <tenure/batch.h>

#include <string>

namespace tenure::engine {

// What a handle remembers of its object: identity, place and policy, never data. It is sent as
// guards with each call, so a call on a binding that is still right takes one round trip.
// Immutable.
struct Binding {
  // A record and the head that it must have.
  struct Claim {
    std::string key = {};  // Empty if there is nothing to claim.
    std::string head = {};

    bool operator==(const Claim&) const = default;
  };

  Type type = any_scalar;
  std::string id = {};
  std::string name = {};
  std::string elements_key = {};
  Claim alias = {};
  Claim self = {};
  Claim root = {};  // Empty if that is `self`.
  std::string root_elements_key = {};
  Policy policy = Policy::permanent();
  int64_t deadline = -1;  // The root's, if it is fixed and known.
  bool nests = false;     // Whether it may hold containers. A hint: nothing guards it.

  // `alias` is the record that led to the node, or null.
  static Binding of(const Keys& keys, const Node& node, const Record* alias);
  static Binding of_root(const Keys& keys, std::string_view name, std::string_view head,
                         bool nests);
  // Of another member of this one's tree.
  Binding sibling(const Keys& keys, std::string_view member, std::string_view head,
                  bool member_nests) const;

  bool is_container() const { return type != any_scalar; }
  bool is_root() const { return root.key.empty(); }
  const Claim& tree() const { return is_root() ? self : root; }
  // Whether a change has to give the elements the root's deadline.
  bool needs_deadline() const { return deadline_update(*this, policy) == DeadlineUpdate::reapply; }

  // Makes the batch depend on this binding being right.
  void guard(Batch& batch) const;
  // Follows the commands that change the object: stamps it, and updates its tree's deadline.
  void mark_changed(Batch& batch) const;
};

}  // namespace tenure::engine
