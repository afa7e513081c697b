#include "coordination/held_lease.h"

#include "graph/transaction.h"
#include "open_domain.h"
#include "runtime/random.h"

#include <tenure/lease.h>

namespace tenure {
namespace engine {
namespace {

// Gives the lease and all its roots one deadline. Returns false if the lease has ended.
bool move_deadline(const Space& space, const Policy& policy, Deadline deadline) {
  const std::string name = lease_name(policy);
  const std::string tied = space.keys().members(name);
  bool alive = false;
  const auto body = [&](Transaction& txn) {
    Record& lease = txn.want(name);
    const Reply& roots = txn.want_reply(Op::smembers, tied);
    txn.fetch();
    alive = lease.is(Head::Kind::lease);
    if (!alive) return;
    txn.rely_on(lease, Record::Part::rev);
    for (const Reply& root : roots.items()) txn.want(root.text());
    txn.fetch();
    for (const Reply& root : roots.items()) {
      if (txn.want(root.text()).head.policy != policy) continue;
      Node* node = txn.named(root.text());
      if (node == nullptr) continue;
      if (deadline.kind == Deadline::Kind::after) {
        txn.extend(*node, deadline);
      } else {
        txn.cut_short(*node, deadline);
      }
    }
    deadline.apply_to_root(txn.writes(), lease.key, tied);
    txn.mark_as_freeing_memory();
  };
  // A renewal cannot afford to wait for the trees' holds.
  transact(space, name, body, Transaction::Holding::leases);
  return alive;
}

}  // namespace

HeldLease::HeldLease(std::shared_ptr<Space> space, Millis lifetime)
    : space_(std::move(space)),
      policy_(PolicyAccess::make(Policy::Kind::leased,
                                 static_cast<int64_t>((random_bits() >> 1) | 1))) {
  const std::string name = lease_name(policy_);
  Renewer& renewer = space_->domain().renewer();
  const Renewer::Renew renew = [bare = std::make_shared<Space>(
                                    space_->shared_store(), space_->domain_name(), space_->name()),
                                policy = policy_](Millis span) {
    return move_deadline(*bare, policy, Deadline::after(span));
  };
  while (!ticket_ || ticket_->was_overtaken()) {
    const Renewer::Asked asked = renewer.asking();
    transact(*space_, name, [&](Transaction& txn) {
      txn.default_policy();
      txn.write(Op::hset, txn.keys().record(name), field::head, lease_head);
      Deadline::after(lifetime).apply_to(txn.writes(), txn.keys().record(name));
    });
    ticket_.emplace(renewer, lifetime, asked, renew);
  }
}

HeldLease::~HeldLease() {
  run_reporting(space_->store(), [&] { revoke(); });
}

bool HeldLease::lost() const {
  return !ticket_ || ticket_->lost([&] {
    return space_->store().contains(space_->keys().record(lease_name(policy_)));
  });
}

void HeldLease::revoke() {
  if (finished_ || (ticket_ && !ticket_->is_ours())) return;
  ticket_.reset();
  move_deadline(*space_, policy_, Deadline::passed());
  finished_ = true;
}

void HeldLease::abandon() {
  ticket_.reset();
  finished_ = true;
}

}  // namespace engine

Lease::Lease(std::unique_ptr<engine::HeldLease> held)
    : held_(std::move(held)), policy_(held_->policy()) {}
Lease::Lease(Lease&& other) noexcept = default;
Lease& Lease::operator=(Lease&& other) noexcept = default;
Lease::~Lease() = default;

bool Lease::lost() const { return held_ == nullptr || held_->lost(); }

void Lease::revoke() {
  if (held_ != nullptr) held_->revoke();
}

}  // namespace tenure
