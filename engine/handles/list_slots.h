#pragma once

// One slot of a list, by its index.

#include "graph/transaction.h"
#include "layout/slot.h"

namespace tenure::engine {

// Stands in a slot within one batch. No element has this text.
inline constexpr std::string_view marker_slot = "marker";

// Refuses the batch, finding nil, if there is no such slot, and finding the slot if it is no
// scalar.
inline void guard_scalar_at(Batch& batch, std::string_view key, int64_t index) {
  batch.guard(expect::present(), Op::lindex, Borrowed{key}, index);
  batch.guard(expect::lacks_prefix(reference_prefix), Op::lindex, Borrowed{key}, index);
}

// Removes the slot at `index`, whatever it holds.
inline void cut_slot(Batch& batch, std::string_view key, int64_t index) {
  batch.add(Op::lset, key, index, Borrowed{marker_slot});
  batch.add(Op::lrem, key, index < 0 ? -1 : 1, Borrowed{marker_slot});
}

inline void erase_slot(Transaction& txn, Node& list, int64_t index, const Reply& slot) {
  txn.release(list, {&slot, 1});
  cut_slot(txn.writes(), txn.elements_key(list), index);
  txn.changed(list);
  txn.mark_as_freeing_memory();
}

}  // namespace tenure::engine
