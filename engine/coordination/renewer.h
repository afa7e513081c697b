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

  // One thing being renewed, until this is destroyed.
  class Ticket {
   public:
    // `granted` is a time from before the store began to count `lifetime`.
    Ticket(Renewer& renewer, Millis lifetime, SteadyTime granted, Renew renew);
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket();

    // False in a forked child, which holds none of its parent's locks and leases.
    bool is_ours() const { return epoch_ == process_epoch(); }

    // `is_held` asks the store. While that cannot answer, the time of the last renewal decides.
    bool lost(const std::function<bool()>& is_held) const;

   private:
    friend class Renewer;
    struct Task;

    Renewer& renewer_;
    std::shared_ptr<Task> task_;
    uint64_t epoch_ = process_epoch();
  };

  explicit Renewer(std::shared_ptr<Store> store);
  ~Renewer();

 private:
  using Schedule = std::multimap<SteadyTime, std::shared_ptr<Ticket::Task>>;
  struct State;

  std::shared_ptr<State> state_;  // Shared with a clock that is announcing a jump.
  std::shared_ptr<Clock::JumpListener> listener_;
  Worker worker_;
};

}  // namespace tenure::engine
