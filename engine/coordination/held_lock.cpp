#include "coordination/held_lock.h"

#include "layout/as_found.h"
#include "open_domain.h"

#include <absl/container/flat_hash_map.h>

#include <thread>

namespace tenure {
namespace engine {
namespace {

// Tokens that no waiter came for, because it gave up or died, go after this long.
constexpr Millis wake_lifetime{2000};
constexpr int64_t most_tokens = 10'000;
constexpr Millis handover_window{2};

// The guards that live in this process, with the threads that acquired them.
struct Holders {
  std::mutex mutex;
  absl::flat_hash_map<std::string, uint64_t> threads;  // Guarded by mutex.
};

Holders& holders() {
  // Never destroyed: a guard may be a static object too.
  static auto* const all = new PerProcess<Holders>;
  return all->get();
}

// Unlike a thread's id, never given to a later thread.
uint64_t this_thread_number() {
  static std::atomic<uint64_t> threads = 0;
  thread_local const uint64_t number = ++threads;
  return number;
}

struct Handover {
  size_t key_hash = 0;
  SteadyTime time;
};
thread_local Handover last_handover;

}  // namespace

bool is_held_by_this_thread(std::string_view holder) {
  Holders& all = holders();
  const std::lock_guard lock(all.mutex);
  const auto found = all.threads.find(std::string(holder));
  return found != all.threads.end() && found->second == this_thread_number();
}

bool just_handed_over(std::string_view key) {
  return last_handover.key_hash == std::hash<std::string_view>()(key) &&
         SteadyClock::now() - last_handover.time < handover_window;
}

HeldLock::HeldLock(std::shared_ptr<Space> space, Grant grant)
    : space_(std::move(space)), grant_(std::move(grant)) {
  ticket_.emplace(
      space_->domain().renewer(), grant_.ttl, grant_.asked,
      [store = &space_->store(), key = grant_.key, holder = grant_.holder](Millis lifetime) {
        Batch batch;
        batch.guard(expect::equals(holder), Op::hget, key, field::holder);
        batch.add(Op::pexpireat, key, NowPlus{lifetime});
        return !store->run(batch).refused();
      });
  Holders& all = holders();
  const std::lock_guard lock(all.mutex);
  all.threads[grant_.holder] = this_thread_number();
}

HeldLock::~HeldLock() {
  run_reporting(space_->store(), [&] { release(); });
}

bool HeldLock::lost() const {
  return !ticket_ || ticket_->lost([&] {
    return space_->store().call(Op::hget, grant_.key, field::holder)[0].text() == grant_.holder;
  });
}

bool HeldLock::stop_holding() {
  if (finished_ || (ticket_ && !ticket_->is_ours())) return false;
  ticket_.reset();
  Holders& all = holders();
  const std::lock_guard lock(all.mutex);
  all.threads.erase(grant_.holder);
  return true;
}

void HeldLock::abandon() {
  stop_holding();
  finished_ = true;
}

bool HeldLock::release() {
  if (!stop_holding()) return false;
  for (std::string waiters;;) {
    Batch batch;
    batch.guard(expect::equals(grant_.holder), Op::hget, grant_.key, field::holder);
    batch.guard(as_found(waiters), Op::hget, grant_.key, field::waiters);
    batch.add(Op::unlink, grant_.key);
    if (!waiters.empty()) {
      const std::string wake = space_->keys().wake(grant_.holder);
      const int64_t tokens = std::clamp<int64_t>(to_integer(waiters).value_or(1), 1, most_tokens);
      batch.add(Op::rpush, wake, std::vector<std::string_view>(static_cast<size_t>(tokens), "1"));
      batch.add(Op::pexpireat, wake, NowPlus{wake_lifetime});
      batch.mark_as_freeing_memory();
      last_handover = {std::hash<std::string_view>()(grant_.key), SteadyClock::now()};
    }
    const Replies replies = space_->store().run(batch);
    finished_ = replies.failed_guard() != 1;
    if (finished_) return !replies.refused();
    waiters = replies.found().text();
  }
}

}  // namespace engine

Lock::Lock(std::unique_ptr<engine::HeldLock> held)
    : held_(std::move(held)), token_(held_->token()) {}
Lock::Lock(Lock&& other) noexcept = default;
Lock& Lock::operator=(Lock&& other) noexcept = default;
Lock::~Lock() = default;

bool Lock::lost() const { return held_ == nullptr || held_->lost(); }

bool Lock::unlock() { return held_ != nullptr && held_->release(); }

}  // namespace tenure
