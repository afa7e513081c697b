#pragma once

// A lock is a hash with a deadline: its holder's random id, and how many wait for that holder.
//
// Each waiter counts itself in and blocks on a list that is named after the holder it saw. Letting
// go pushes one token for each, so no wake-up is lost, and without waiters it writes nothing more.

#include "coordination/renewer.h"
#include "handles/handle.h"

#include <tenure/lock.h>

#include <memory>
#include <optional>
#include <string>

namespace tenure::engine {

// What is to be locked: a handle's object, or a name that need not exist.
struct LockTarget {
  explicit LockTarget(std::shared_ptr<Handle> object);
  LockTarget(std::shared_ptr<Space> in_space, std::string_view object_name);

  std::shared_ptr<Space> space;
  std::string name;
  std::shared_ptr<Handle> handle;
};

class HeldLock {
 public:
  struct Grant {
    std::string key;
    std::string holder;
    uint64_t token;
    Millis ttl;
    Renewer::Asked asked;
  };

  HeldLock(std::shared_ptr<Space> space, Grant grant);
  ~HeldLock();

  uint64_t token() const { return grant_.token; }
  bool was_overtaken() const { return ticket_ && ticket_->was_overtaken(); }
  bool lost() const;
  // Stops the renewal, whatever else happens. Returns whether the lock was still held.
  bool release();
  // Stops the renewal and tells the store nothing, now or later.
  void abandon();

 private:
  // Returns false if there is nothing for this process to let go of.
  bool stop_holding();

  std::shared_ptr<Space> space_;
  Grant grant_;
  std::optional<Renewer::Ticket> ticket_;
  bool finished_ = false;  // It was abandoned, or the store has answered a release.
};

// Throws LockTimeout.
std::unique_ptr<HeldLock> acquire_lock(const LockTarget& target, const LockOptions& options);
std::optional<Lock> try_acquire_lock(const LockTarget& target, const LockOptions& options);

// Whether the calling thread acquired the lock that this holder id has, and still has its guard.
bool is_held_by_this_thread(std::string_view holder);

// Whether this thread woke waiters for this key a moment ago. They should have the first try.
bool just_handed_over(std::string_view key);

}  // namespace tenure::engine
