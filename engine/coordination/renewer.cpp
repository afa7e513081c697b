#include "coordination/renewer.h"

#include "runtime/background.h"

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
  std::atomic<TimePoint> safe_until_injected;    // If the store has an injected clock.
  std::optional<Schedule::iterator> entry = {};  // Guarded by State::mutex.
};

struct Renewer::State {
  using Task = Ticket::Task;

  explicit State(std::shared_ptr<Store> renewed_store)
      : store(std::move(renewed_store)), clock(store->settings().clock) {}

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
    const BackgroundWork background;
    const TimePoint now = clock->now();
    std::vector<std::shared_ptr<Task>> tasks;
    {
      const std::scoped_lock lock(renewing, mutex);
      jump_end = now + jump;
      for (const auto& entry : schedule) tasks.push_back(entry.second);
    }
    for (const auto& task : tasks) renew(task);
  }

  // Returns false if the store says that there is nothing left to renew.
  bool renew(const std::shared_ptr<Task>& task) {
    const std::lock_guard one_at_a_time(renewing);
    // Its ticket may have gone while it waited for its turn.
    if (!is_scheduled(*task)) return false;
    const SteadyTime safe_until = steady_after(task->lifetime);
    bool held = true;
    const bool answered = run_reporting(*store, [&] {
      const TimePoint asked = injected_now();
      const Millis span = task->lifetime + rest_of_jump();
      held = task->renew(span);
      if (!held) return;
      task->safe_until = safe_until;
      task->safe_until_injected = asked + span;
    });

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

  bool is_scheduled(const Task& task) {
    const std::lock_guard lock(mutex);
    return task.entry.has_value();
  }

  TimePoint injected_now() const { return clock ? clock->now() : TimePoint(); }

  // A renewal between a jump's announcement and the jump must not take the extra time back.
  Millis rest_of_jump() {
    if (!clock) return Millis(0);
    const TimePoint now = clock->now();
    const std::lock_guard lock(mutex);
    // Forgotten once it is over, since the clock may be set back.
    if (jump_end <= now) jump_end.reset();
    return jump_end.value_or(now) - now;
  }

  // How far the injected clock has moved since `start`, or is about to.
  Millis moved_since(TimePoint start) {
    if (!clock) return Millis(0);
    const Millis ahead = rest_of_jump();
    return clock->now() + ahead - start;
  }

  const std::shared_ptr<Store> store;
  const std::shared_ptr<Clock> clock;  // Null unless one is injected.
  std::mutex renewing;
  std::mutex mutex;
  Schedule schedule;                  // Guarded by mutex.
  std::optional<TimePoint> jump_end;  // Likewise.
};

Renewer::Renewer(std::shared_ptr<Store> store)
    : state_(std::make_shared<State>(std::move(store))),
      worker_(steady_after(Lifetime::longest), [this] { return state_->renew_due(); }) {
  if (state_->clock) {
    listener_ = std::make_shared<Clock::JumpListener>(
        [state = state_, epoch = process_epoch()](Millis jump) {
          if (epoch == process_epoch()) state->before_jump(jump);
        });
    state_->clock->announce_jumps_to(listener_);
  }
}

Renewer::~Renewer() = default;

Renewer::Asked Renewer::asking() const { return {SteadyClock::now(), state_->injected_now()}; }

Renewer::Ticket::Ticket(Renewer& renewer, Millis lifetime, Asked asked, Renew renew)
    : renewer_(renewer),
      task_(new Task{lifetime, std::move(renew), asked.steady + lifetime,
                     asked.injected + lifetime}) {
  State& state = *renewer.state_;
  const SteadyTime due = asked.steady + interval_for(lifetime);
  std::unique_lock lock(state.mutex);
  task_->entry = state.schedule.emplace(due, task_);
  lock.unlock();
  // Later jumps find it in the schedule. An earlier one may have made a renewal due.
  overtaken_ = state.moved_since(asked.injected) >= interval_for(lifetime) && !state.renew(task_);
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
  const bool runs_in_real_time = renewer_.state_->clock == nullptr;
  if (runs_in_real_time && SteadyClock::now() >= task_->safe_until.load()) return true;
  try {
    return !is_held();
  } catch (const Unavailable&) {
    return SteadyClock::now() >= task_->safe_until.load() ||
           renewer_.state_->injected_now() >= task_->safe_until_injected.load();
  }
}

}  // namespace tenure::engine
