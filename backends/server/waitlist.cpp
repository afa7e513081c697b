#include "server/waitlist.h"

namespace tenure::server {

void Waitlist::join(Waiter& waiter, std::span<const std::string> keys) {
  for (const std::string& key : keys) {
    const auto [place, added] = queues_.try_emplace(key);
    Queue& queue = place->second;
    if (added) {
      queue.observation.emplace(database_.keyspace(), key, [this, named = &*place] {
        mark_ready(named->first, named->second);
      });
    }
    waiter.places.emplace_back(key, queue.waiters.insert(queue.waiters.end(), &waiter));
    // Another thread may have written since the waiter looked.
    mark_ready(key, queue);
  }
}

void Waitlist::leave(Waiter& waiter) {
  for (const auto& [key, place] : std::exchange(waiter.places, {})) {
    const auto queue = queues_.find(key);
    queue->second.waiters.erase(place);
    if (queue->second.waiters.empty()) queues_.erase(queue);
  }
}

void Waitlist::mark_ready(const std::string& key, Queue& queue) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(queue.ready, true)) return;
  ready_.push_back(key);
  if (!any_ready_.exchange(true)) wake_();
}

void Waitlist::serve_ready_keys() {
  std::unique_lock lock(mutex_);
  const std::vector<std::string> keys = std::exchange(ready_, {});
  any_ready_ = false;
  for (const std::string& key : keys) {
    if (const auto queue = queues_.find(key); queue != queues_.end()) queue->second.ready = false;
  }
  lock.unlock();
  for (const std::string& key : keys) {
    while (const Waiter* waiter = next_for(key)) {
      const auto serve_one = waiter->serve;  // Serving destroys the waiter.
      serve_one(key);
    }
  }
}

Waitlist::Waiter* Waitlist::next_for(const std::string& key) {
  const auto queue = queues_.find(key);
  if (queue == queues_.end()) return nullptr;
  const std::list<Waiter*>& waiters = queue->second.waiters;
  Batch batch;
  batch.add(Op::type, Borrowed{key});
  Replies replies;
  try {
    database_.execute(batch, replies, embedded::Database::Access::read_only);
  } catch (const Error&) {
    return waiters.front();  // Its own command will report the failure.
  }
  if (replies[0].text() == "none") return nullptr;
  const auto first = std::ranges::find(waiters, replies[0].text(), &Waiter::type);
  return first == waiters.end() ? nullptr : *first;
}

}  // namespace tenure::server
