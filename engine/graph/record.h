#pragma once

// What a Reader has learned: records as they are stored, and the live objects that they make up.

#include "layout/deadline.h"
#include "layout/head.h"
#include "layout/kinds.h"

#include <tenure/reply.h>
#include <tenure/value.h>

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string_view>
#include <vector>

namespace tenure::engine {

// What a Reader found under one name. All text lives as long as the Reader.
struct Record {
  // The parts of a record, beside its head, that a conclusion can rest on.
  enum class Part : uint8_t { owner, rev, refrev, nests, tracked, deadline };

  std::string_view name;
  std::string_view key;
  std::string_view head_text = {};
  Head head = {};
  // The fields of layout/keys.h; empty if absent.
  std::string_view owner = {};
  std::string_view rev = {};
  std::string_view refrev = {};
  std::string_view nests = {};
  std::string_view tracked = {};
  std::string_view hold = {};
  std::string_view created = {};
  std::string_view updated = {};
  int64_t deadline = -1;  // As PEXPIRETIME gives it: negative if there is none.

  // Set once they have been asked for.
  const Reply* first_page = nullptr;  // Of its elements.
  size_t first_page_size = 0;         // As it was asked for.
  const Reply* size = nullptr;
  const std::vector<Reply>* all_pages = nullptr;
  const Reply* first_referrers = nullptr;  // A short page of a scan.
  const Reply* referrers = nullptr;

  size_t loaded_in = 0;  // The number of the round trip that read it; zero until then.
  uint8_t guarded = 0;   // A bit for each Part.

  bool is_loaded() const { return loaded_in != 0; }
  bool is(Head::Kind kind) const { return head.kind == kind; }
};

// A live object: a container, or a scalar, which is a tree of one. `was` is where the store has it,
// and `now` where it is once the transaction commits.
struct Node {
  struct Place {
    std::string_view name = {};
    Node* root = nullptr;         // Itself if it has a lifetime of its own.
    std::string_view owner = {};  // An id; empty for a root.
    int depth = 1;
  };

  std::string_view id = {};  // Empty for a scalar.
  Type type = any_scalar;
  Record* record = nullptr;  // Null, as `was` is empty, for one that the transaction makes.
  Place was = {};
  Place now = {};
  Policy policy = Policy::permanent();  // A root's, as it will be.

  // The rest is what a transaction does to it.

  // By referrer: how many more slots it holds. A referrer is a container's id or an alias's name.
  absl::flat_hash_map<std::string_view, int64_t> gained = {};
  std::optional<Deadline> new_deadline = {};
  bool dead = false;                // Erased, or released by its last holder.
  bool new_lifetime = false;        // A root whose head and due entry must be written.
  bool must_track = false;          // See Transaction::track.
  bool needs_own_deadline = false;  // Its elements have to be given the deadline that it has.
  bool is_queued = false;           // Among the roots that the transaction has to write.

  bool is_container() const { return !id.empty(); }
  bool is_root() const { return now.root == this; }
  bool was_root() const { return was.root == this; }
  bool is_dead() const { return dead || now.root->dead; }
};

}  // namespace tenure::engine
