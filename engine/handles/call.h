#pragma once

#include "handles/handle.h"

#include <absl/functional/function_ref.h>

#include <memory>
#include <optional>

namespace tenure::engine {

// One batch on a handle's object, guarded by the handle's binding: a single round trip, unless the
// binding turns out stale or the tree is held. Throws ObjectGone and TypeError.
class Call {
 public:
  enum class Effect : uint8_t {
    reads,
    changes,
    removes,  // A change that must work when the store's memory is full.
  };
  // Adds the caller's own guards and commands. A batch that would change nothing should be refused
  // by one of those guards.
  using Build = absl::FunctionRef<void(Batch&, const Binding&)>;

  // `type` is what the object must be: a container's type, any_scalar or any_type.
  Call(Handle& handle, std::optional<Type> type, Effect effect, Build build);

  const Binding& binding() const { return *binding_; }
  // Whether one of the caller's guards failed, and what it found.
  bool refused() const { return replies_.refused(); }
  const Reply& found() const { return replies_.found(); }
  const Reply& operator[](size_t command) const { return replies_[command]; }
  size_t count(size_t command = 0) const {
    return static_cast<size_t>(replies_[command].integer());
  }

 private:
  std::shared_ptr<const Binding> binding_;
  Replies replies_;
};

// Runs one read on a container's elements.
template <class... Args>
Call read_elements(Handle& handle, Type type, Op op, const Args&... args) {
  return Call(handle, type, Call::Effect::reads, [&](Batch& batch, const Binding& self) {
    batch.add(op, Borrowed{self.elements_key}, args...);
  });
}

}  // namespace tenure::engine
