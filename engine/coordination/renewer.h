#pragma once

// Keeps locks and leases alive, from one thread for all of a domain's.

#include "runtime/process.h"
#include "runtime/worker.h"

#include <tenure/store.h>

#include <functional>
#include <map>
#include <memory>
#include <mutex>

namespace tenure::engine {

class Renewer {
 public:
  // Sets the deadline to this long from now. Returns false if there is nothing left to renew. It
  // must not keep the domain open.
  using Renew = std::function<bool(Millis)>;

  // A moment before the store was asked for a grant.
  struct Asked {
    SteadyTime steady;
    TimePoint injected;  // If the store has an injected clock.
  };

  // One thing being renewed, until this is destroyed.
  class Ticket {
   public:
    Ticket(Renewer& renewer, Millis lifetime, Asked asked, Renew renew);
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket();

    // False in a forked child, which holds none of its parent's locks and leases.
    bool is_ours() const { return epoch_ == process_epoch(); }

    // Whether the clock jumped past the grant before this ticket was there to renew it. The caller
    // has to ask for it again.
    bool was_overtaken() const { return overtaken_; }

    // `is_held` asks the store. While that cannot answer, the time of the last renewal decides.
    bool lost(const std::function<bool()>& is_held) const;

   private:
    friend class Renewer;
    struct Task;

    Renewer& renewer_;
    std::shared_ptr<Task> task_;
    uint64_t epoch_ = process_epoch();
    bool overtaken_ = false;
  };

  explicit Renewer(std::shared_ptr<Store> store);
  ~Renewer();

  Asked asking() const;

 private:
  using Schedule = std::multimap<SteadyTime, std::shared_ptr<Ticket::Task>>;
  struct State;

  std::shared_ptr<State> state_;  // Shared with a clock that is announcing a jump.
  std::shared_ptr<Clock::JumpListener> listener_;
  Worker worker_;
};

}  // namespace tenure::engine
