#include "layout/deadline.h"

namespace tenure::engine {
namespace {

// Some 9,000 years: more than any clock shows, and exact in a sorted set's score.
constexpr Millis erasure_offset{int64_t{1} << 48};

}  // namespace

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
  if (kind == Kind::at && millis > 0) batch.add(Op::zadd, keys.due(), millis, tree);
  if (kind == Kind::at && millis <= 0) {
    batch.add(Op::zadd, keys.due(), NowPlus{-erasure_offset}, tree);
  }
  if (kind == Kind::none) batch.add(Op::zrem, keys.due(), tree);
}

int64_t due_since(int64_t score) { return score < 0 ? score + erasure_offset.count() : score; }

}  // namespace tenure::engine
