#pragma once

#include <tenure/export.h>
#include <tenure/policy.h>

#include <memory>

namespace tenure {

namespace engine {
class HeldLease;
struct HolderAccess;
}  // namespace engine

// Ties objects to the life of their holder. It renews itself; when it is revoked, destroyed or no
// longer renewed, all its objects go together, as if they had expired.
class [[nodiscard]] TENURE_API Lease {
 public:
  explicit Lease(std::unique_ptr<engine::HeldLease> held);
  Lease(Lease&& other) noexcept;
  Lease& operator=(Lease&& other) noexcept;
  // If the store cannot be reached, the objects go when the lease's time is up.
  ~Lease();

  // A lease stands wherever a policy does, within its namespace. Using one that has ended throws
  // LifecycleError.
  operator Policy() const& { return policy_; }
  // A temporary lease would end, with its objects, as soon as it was used.
  operator Policy() && = delete;

  // Whether the lease has ended. Asks the store; while that cannot be reached, goes by the time of
  // the last renewal.
  bool lost() const;

  // Ends the lease now, with all its objects. Does nothing if it has ended.
  void revoke();

 private:
  friend struct engine::HolderAccess;

  std::unique_ptr<engine::HeldLease> held_;
  Policy policy_;
};

}  // namespace tenure
