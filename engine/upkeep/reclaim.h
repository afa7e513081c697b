#pragma once

// Removes the keys of dead trees, a bounded number at a time.
//
// An entry in the due index is only a hint. If the tree's root still lives, the entry moves to the
// root's deadline. Otherwise the tree's links go, then its members, and last the entry itself, so
// any process can carry on where another stopped.

#include "layout/space.h"

#include <tenure/store.h>

namespace tenure::engine {

struct ReclaimStep {
  size_t removed = 0;   // Keys and referrer entries.
  size_t spent = 0;     // Of the limit: what was removed, and other work at the same rate.
  size_t finished = 0;  // Entries that were dropped or moved.
  bool more_due = false;
};

// A step always makes progress, so it can pass a limit that is smaller than this.
inline constexpr size_t least_useful_limit = 8;

ReclaimStep reclaim(const Space& space, size_t limit);

// Reclaims as many trees as are due when it starts. Returns how much it removed.
size_t reclaim_all_due(const Space& space);

}  // namespace tenure::engine
