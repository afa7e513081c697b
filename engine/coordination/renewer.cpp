#include "coordination/renewer.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <vector>

namespace tenure::engine {
namespace {

// Two renewals in a row can fail without loss.
constexpr int renewals_per_lifetime = 3;
// After a failure, so that a short outage costs little of the time that is left.
constexpr Millis retry_interval{100};

Millis interval_for(Millis lifetime) {
  return std::max(Millis(1), lifetime / renewals_per_lifetime);
}

}  // namespace

struct Renewer::Ticket::Task {
  Millis lifetime;
  Renew renew;
  std::atomic<SteadyTime> safe_until;
  std::optional<Schedule::iterator> entry = {};  // Guarded by State::mutex.
};

struct Renewer::State {
  using Task = Ticket::Task;

  explicit State(std::shared_ptr<Store> renewed_store) : store(std::move(renewed_store)) {}

  SteadyTime renew_due() {
    while (true) {
      std::unique_lock lock(mutex);
      if (schedule.empty()) return steady_after(Lifetime::longest);
      const auto [due, task] = *schedule.begin();
      if (due > SteadyClock::now()) return due;
      lock.unlock();
      renew(task);
    }
  }

  void before_jump(Millis jump) {
    // A store that fails must not stop the clock, which others may share.
    TimePoint now;
    if (!run_reporting(*store, [&] { now = store->now(); })) return;
    std::vector<std::shared_ptr<Task>> tasks;
    {
      const std::scoped_lock lock(renewing, mutex);
      jump_end = last_jump_end = now + jump;
      for (const auto& entry : schedule) tasks.push_back(entry.second);
    }
    for (const auto& task : tasks) renew(task);
  }

  // Returns false if the store says that there is nothing left to renew.
  bool renew(const std::shared_ptr<Task>& task) {
    const std::lock_guard one_at_a_time(renewing);
    const SteadyTime safe_until = steady_after(task->lifetime);
    bool held = true;
    const bool answered =
        run_reporting(*store, [&] { held = task->renew(task->lifetime + rest_of_jump()); });
    if (answered && held) task->safe_until = safe_until;

    const std::lock_guard lock(mutex);
    if (!task->entry) return held;
    schedule.erase(*task->entry);
    task->entry.reset();
    if (!held) return false;
    const Millis interval = interval_for(task->lifetime);
    task->entry = schedule.emplace(
        steady_after(answered ? interval : std::min(interval, retry_interval)), task);
    return true;
  }

  // A renewal between a jump's announcement and the jump must not take the extra time back.
  Millis rest_of_jump() {
    if (!jump_end) return Millis(0);
    const Millis rest = *jump_end - store->now();
    if (rest <= Millis(0)) jump_end.reset();
    return std::max(rest, Millis(0));
  }

  const std::shared_ptr<Store> store;
  std::mutex renewing;
  std::optional<TimePoint> jump_end;  // Guarded by renewing.
  std::mutex mutex;
  Schedule schedule;                           // Guarded by mutex.
  TimePoint last_jump_end = TimePoint::min();  // Likewise.
};

Renewer::Renewer(std::shared_ptr<Store> store)
    : state_(std::make_shared<State>(std::move(store))),
      worker_(steady_after(Lifetime::longest), [this] { return state_->renew_due(); }) {
  if (const std::shared_ptr<Clock>& clock = state_->store->settings().clock) {
    listener_ = std::make_shared<Clock::JumpListener>(
        [state = state_, epoch = process_epoch()](Millis jump) {
          if (epoch == process_epoch()) state->before_jump(jump);
        });
    clock->announce_jumps_to(listener_);
  }
}

Renewer::~Renewer() = default;

Renewer::Asked Renewer::asking() const {
  const std::shared_ptr<Clock>& clock = state_->store->settings().clock;
  return {SteadyClock::now(), clock ? clock->now() : TimePoint::max()};
}

Renewer::Ticket::Ticket(Renewer& renewer, Millis lifetime, Asked asked, Renew renew)
    : renewer_(renewer), task_(new Task{lifetime, std::move(renew), asked.steady + lifetime}) {
  State& state = *renewer.state_;
  const SteadyTime due = asked.steady + interval_for(lifetime);
  std::unique_lock lock(state.mutex);
  task_->entry = state.schedule.emplace(due, task_);
  const bool missed_a_jump = state.last_jump_end > asked.injected;
  lock.unlock();
  overtaken_ = missed_a_jump && !state.renew(task_);
  renewer.worker_.call_by(due);
}

Renewer::Ticket::~Ticket() {
  if (!is_ours()) return;
  const std::lock_guard lock(renewer_.state_->mutex);
  if (task_->entry) renewer_.state_->schedule.erase(*task_->entry);
  task_->entry.reset();
}

bool Renewer::Ticket::lost(const std::function<bool()>& is_held) const {
  if (!is_ours()) return true;
  // A silent store would keep the answer waiting. An injected clock, though, need not run at all.
  const bool runs_in_real_time = renewer_.state_->store->settings().clock == nullptr;
  if (runs_in_real_time && SteadyClock::now() >= task_->safe_until.load()) return true;
  try {
    return !is_held();
  } catch (const Unavailable&) {
    return SteadyClock::now() >= task_->safe_until.load();
  }
}

}  // namespace tenure::engine
