#pragma once

// Writing a tree's one deadline: on its root's keys, and in the namespace's due index.

#include "layout/keys.h"

#include <tenure/batch.h>
#include <tenure/policy.h>

#include <cstdint>
#include <string_view>

namespace tenure::engine {

struct Deadline {
  enum class Kind : uint8_t { none, after, at };

  Kind kind = Kind::none;
  int64_t millis = 0;  // From the batch's `now`, or from the epoch.

  static Deadline after(Millis span) { return {Kind::after, span.count()}; }
  static Deadline at(int64_t time) { return {Kind::at, time}; }
  // Before any clock's now, however it steps.
  static Deadline passed() { return at(0); }
  // The deadline of an object that takes `policy` now. A lease's has to be read instead.
  static Deadline starting(const Policy& policy);

  // `condition` holds PEXPIREAT's options.
  template <class... Condition>
  void apply_to(Batch& batch, std::string_view key, Condition... condition) const {
    if (kind == Kind::after) batch.add(Op::pexpireat, key, NowPlus{Millis(millis)}, condition...);
    if (kind == Kind::at) batch.add(Op::pexpireat, key, millis, condition...);
    if (kind == Kind::none) batch.add(Op::persist, key);
  }

  // For a root; a scalar has no `elements` key. Add it after the batch's other writes to these
  // keys, as a deadline that has just passed deletes them.
  void apply_to_root(Batch& batch, std::string_view record, std::string_view elements) const;

  // Has the reclaimer look at a tracked tree when this deadline comes.
  void schedule(Batch& batch, const Keys& keys, std::string_view tree) const;
};

// The time that an entry of the due index stands for. An erased tree has to be due however the
// clock steps, so its score is the time of its erasure less 2^48.
int64_t due_since(int64_t score);

// Whether changes leave the deadline where it is, so that a writer has to know it.
inline bool has_fixed_deadline(const Policy& policy) {
  return policy.kind() != Policy::Kind::permanent && policy.kind() != Policy::Kind::sliding;
}

}  // namespace tenure::engine
