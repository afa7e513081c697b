#pragma once

#include <list>
#include <optional>

#include "embedded/database.h"
#include "server/observation.h"

namespace tenure::server {

// Clients that wait for a key to hold a list or a sorted set, first come first served. Any thread's
// write makes a key ready; all else happens on the server's thread.
class Waitlist {
 public:
  struct Waiter {
    std::string_view type;  // As TYPE names it.
    // Called with a key that had that type just now. It must leave() unless the key no longer does.
    std::function<void(std::string_view key)> serve;
    std::vector<std::pair<std::string, std::list<Waiter*>::iterator>> places = {};
  };

  // `wake` is called on any thread, and must have serve() called soon.
  Waitlist(embedded::Database& database, std::function<void()> wake)
      : database_(database), wake_(std::move(wake)) {}

  // The waiter must stay where it is until it leaves.
  void join(Waiter& waiter, std::span<const std::string> keys);
  void leave(Waiter& waiter);

  // Gives each key that has changed to its waiters, until it has nothing for them.
  void serve() {
    while (any_ready_.load(std::memory_order_relaxed)) serve_ready_keys();
  }

 private:
  struct Queue {
    std::list<Waiter*> waiters;
    bool ready = false;  // Guarded by mutex_.
    std::optional<Observation> observation;
  };

  void mark_ready(const std::string& key, Queue& queue);
  void serve_ready_keys();
  Waiter* next_for(const std::string& key);

  embedded::Database& database_;
  std::function<void()> wake_;
  std::mutex mutex_;                     // Taken after a shard's.
  std::vector<std::string> ready_;       // Guarded by mutex_.
  std::atomic<bool> any_ready_ = false;  // Changed under mutex_.
  std::map<std::string, Queue> queues_;
};

}  // namespace tenure::server
