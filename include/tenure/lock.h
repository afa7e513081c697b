#pragma once

#include <tenure/clock.h>
#include <tenure/export.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>

namespace tenure {

namespace engine {
class HeldLock;
struct HolderAccess;
}  // namespace engine

// What is left out comes from DomainOptions::lock, and then from the defaults given here.
struct LockOptions {
  // How long the lock outlasts a holder that died: 30 s.
  std::optional<Lifetime> ttl = std::nullopt;
  // How long to wait for it, in real time, before LockTimeout: 30 s.
  std::optional<Millis> wait = std::nullopt;
  // Ends the wait early, with LockTimeout.
  std::stop_token stop = {};
};

// An advisory lock on a name, held until unlock() or the destructor. It renews itself meanwhile.
class [[nodiscard]] TENURE_API Lock {
 public:
  explicit Lock(std::unique_ptr<engine::HeldLock> held);
  Lock(Lock&& other) noexcept;
  Lock& operator=(Lock&& other) noexcept;
  // If the store cannot be reached, the lock frees itself when its time is up.
  ~Lock();

  // Larger than the token of every earlier lock in this namespace. Pass it to whatever the lock
  // protects, so that a holder that was paused past its time can be turned away.
  uint64_t token() const { return token_; }

  // Whether the lock is no longer this guard's, because its time ran out or it was unlocked. Asks
  // the store; while that cannot be reached, goes by the time of the last renewal.
  bool lost() const;

  // Returns false if the lock was already lost. A successor's lock is never released.
  bool unlock();

 private:
  friend struct engine::HolderAccess;

  std::unique_ptr<engine::HeldLock> held_;
  uint64_t token_;
};

}  // namespace tenure
