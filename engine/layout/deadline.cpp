#include "layout/deadline.h"

namespace tenure::engine {

Deadline Deadline::starting(const Policy& policy) {
  if (policy.kind() == Policy::Kind::permanent) return {};
  if (policy.kind() != Policy::Kind::until) return after(policy.duration());
  return at(policy.deadline().time_since_epoch().count());
}

void Deadline::apply_to_root(Batch& batch, std::string_view record,
                             std::string_view elements) const {
  // In a key's last millisecond Redis still shows it, but deletes it when it is given that deadline
  // again. With the record last, the elements never go without it.
  if (!elements.empty()) apply_to(batch, elements);
  apply_to(batch, record);
}

void Deadline::schedule(Batch& batch, const Keys& keys, std::string_view tree) const {
  if (kind == Kind::after) batch.add(Op::zadd, keys.due(), NowPlus{Millis(millis)}, tree);
  if (kind == Kind::at) batch.add(Op::zadd, keys.due(), millis, tree);
  if (kind == Kind::none) batch.add(Op::zrem, keys.due(), tree);
}

}  // namespace tenure::engine
