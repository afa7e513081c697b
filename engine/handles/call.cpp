#include "handles/call.h"

#include "graph/hold.h"

namespace tenure::engine {

Call::Call(Handle& handle, std::optional<Type> type, Effect effect, Build build)
    : binding_(handle.binding()) {
  const Space& space = handle.space();
  const bool writes = effect != Effect::reads;
  const auto look = [&] {
    binding_ = handle.look();
    if (type && binding_->type != *type) {
      throw_wrong_type(space, handle.name(), binding_->type, *type);
    }
  };
  const bool lacks_deadline = writes && binding_->needs_deadline() && binding_->deadline < 0;
  if (lacks_deadline || (type && binding_->type != *type)) look();

  while (true) {
    const Binding& self = *binding_;
    Batch batch;
    self.guard(batch);
    if (writes && self.needs_deadline()) {
      batch.guard(expect::equals(cat(self.deadline)), Op::pexpiretime, Borrowed{self.self.key});
    }
    const size_t identity_guards = batch.view().guards.size();
    if (writes) {
      batch.guard(expect::absent(), Op::hget, Borrowed{self.tree().key}, Borrowed{field::hold});
    }
    build(batch, self);
    if (writes) {
      self.mark_changed(batch);
      if (effect == Effect::removes) batch.mark_as_freeing_memory();
      space.write(batch, replies_, handle.name());
    } else {
      space.read(batch, replies_, handle.name());
    }

    if (!refused()) return;
    const size_t failed = *replies_.failed_guard();
    if (failed < identity_guards) {
      look();
    } else if (writes && failed == identity_guards) {
      wait_out_hold(space, self.tree().key);
    } else if (found().kind() == Reply::Kind::error) {
      throw_failure(found(), space.describe(handle.name()));
    } else {
      return;
    }
  }
}

}  // namespace tenure::engine
