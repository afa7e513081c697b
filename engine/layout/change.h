#pragma once

// What every change to an object's contents writes beside them. A Transaction and a handle's single
// batch both go by this.

#include "layout/deadline.h"
#include "layout/kinds.h"
#include "runtime/random.h"

namespace tenure::engine {

// Notes in an object's record that its contents changed.
inline void stamp_change(Batch& batch, std::string_view record, Type type) {
  if (type == any_scalar) {
    batch.add(Op::hset, record, Borrowed{field::updated}, NowPlus{});
  } else {
    batch.add(Op::hset, record, Borrowed{field::updated}, NowPlus{}, Borrowed{field::rev},
              random_token());
  }
}

enum class DeadlineUpdate : uint8_t {
  none,
  restart,  // A sliding tree starts its clock anew.
  reapply,  // The key of a root's elements comes back without a deadline after it was empty.
};

// For a change to a Node or a Binding, in a tree that has this policy.
template <class Changed>
DeadlineUpdate deadline_update(const Changed& object, const Policy& policy) {
  if (policy.kind() == Policy::Kind::sliding) return DeadlineUpdate::restart;
  const bool reapplies = object.is_root() && object.is_container() && has_fixed_deadline(policy);
  return reapplies ? DeadlineUpdate::reapply : DeadlineUpdate::none;
}

}  // namespace tenure::engine
