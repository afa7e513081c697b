#pragma once

// A lease is a record with a deadline, and a set of the roots that are tied to it. They all have
// that same deadline, and one batch moves it for all.

#include "coordination/renewer.h"
#include "layout/space.h"

#include <tenure/policy.h>

#include <memory>
#include <optional>

namespace tenure::engine {

class HeldLease {
 public:
  HeldLease(std::shared_ptr<Space> space, Millis lifetime);
  ~HeldLease();

  const Policy& policy() const { return policy_; }
  bool lost() const;
  // Stops the renewal, whatever else happens.
  void revoke();
  // Stops the renewal and tells the store nothing, now or later.
  void abandon();

 private:
  std::shared_ptr<Space> space_;
  Policy policy_;
  std::optional<Renewer::Ticket> ticket_;
  bool finished_ = false;  // It was abandoned or revoked.
};

}  // namespace tenure::engine
