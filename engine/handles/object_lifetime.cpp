// Object's methods that change a lifetime or an owner.

#include "graph/settlement.h"
#include "handles/handle.h"
#include "layout/names.h"
#include "names/assignment.h"

#include <tenure/object.h>

#include <cmath>

namespace tenure {

using namespace engine;

namespace {

void require_root(const Transaction& txn, const Node& node) {
  if (node.was_root()) return;
  const Space& space = txn.space();
  throw LifecyclePermission(cat(space.describe(node.was.name), " has the lifetime of its owner, ",
                                space.describe(node.was.root->was.name), "; set it there"));
}

void require_not_sliding(const Transaction& txn, const Node& root) {
  if (root.policy.kind() != Policy::Kind::sliding) return;
  throw LifecycleError(cat(txn.space().describe(root.was.name), " is ", to_string(root.policy),
                           ", so its next change would move the deadline; use set_policy"));
}

void give_policy(Transaction& txn, Node& root, const Policy& policy) {
  txn.mark_as_freeing_memory();
  if (policy.kind() != Policy::Kind::until || !has_passed(txn.space(), policy)) {
    txn.set_lifetime(root, policy);
  } else if (is_anonymous(root.was.name)) {
    throw_referenced(txn.space(), root.was.name, referrer_names(txn, root));
  } else {
    txn.erase_name(root.was.name);
  }
}

void expire(Handle& handle, const Policy& policy) {
  handle.transact(any_type, [&](Transaction& txn, Node& self) {
    require_root(txn, self);
    require_not_sliding(txn, self);
    give_policy(txn, self, policy);
  });
}

}  // namespace

void Object::set_policy(const Policy& policy) const {
  handle_->transact(any_type, [&](Transaction& txn, Node& self) {
    require_root(txn, self);
    give_policy(txn, self, policy);
  });
}

void Object::expire_in(Lifetime lifetime) const { expire(*handle_, Policy::ttl(lifetime)); }

void Object::expire_at_millis(std::chrono::duration<long double, std::milli> since_epoch) const {
  if (std::isnan(since_epoch.count())) throw InvalidArgument("a deadline must be a number");
  // Anything this far out is refused as too far, and converts without overflow.
  constexpr long double farthest = 1e18L;
  const auto millis = static_cast<int64_t>(std::clamp(since_epoch.count(), 0.0L, farthest));
  expire(*handle_, Policy::until(TimePoint(Millis(millis))));
}

void Object::persist() const { set_policy(Policy::permanent()); }

void Object::refresh_ttl() const {
  handle_->transact(any_type, [](Transaction& txn, Node& self) {
    require_root(txn, self);
    const Policy policy = self.policy;
    if (policy.duration() != Millis(0)) give_policy(txn, self, policy);
  });
}

void Object::take_ownership() const {
  handle_->transact(any_type, [&](Transaction& txn, Node& target) {
    const Space& space = txn.space();
    if (!handle_->follows_name() || target.was.name == name()) {
      throw InvalidArgument(cat(space.describe(name()), " is not an alias"));
    }
    if (txn.fact(Op::exists, txn.keys().lock(target.was.name)).integer() != 0) {
      throw LifecycleError(cat(space.describe(name()), " cannot take ownership while ",
                               space.describe(target.was.name), " is locked"));
    }
    txn.promote(target, name());
  });
}

}  // namespace tenure
