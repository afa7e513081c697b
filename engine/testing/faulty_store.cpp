#include "runtime/background.h"

#include <tenure/faulty_store.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <vector>

namespace tenure {
namespace engine {

// The faults that have been injected, each with what is left of its counts. Thread-safe.
class FaultPlan {
 public:
  enum class Call : uint8_t { write, other };

  void inject(const Fault& fault) {
    const std::lock_guard lock(mutex_);
    faults_.push_back(fault);
    has_faults_ = true;
  }

  void heal() {
    const std::lock_guard lock(mutex_);
    faults_.clear();
    has_faults_ = false;
    ++healings_;
    healed_.notify_all();
  }

  size_t calls_struck() const { return calls_struck_; }

  // Delays the call and throws, as the faults say. Returns whether its reply is to be lost.
  bool meet(Call call, const std::stop_token& stop = {}) {
    if (!has_faults_) return false;
    std::unique_lock lock(mutex_);
    const auto [delay, failure] = choose(call);
    const bool fails_now = failure && failure != Kind::reply_lost;
    if (fails_now || delay > Millis(0)) ++calls_struck_;
    if (delay > Millis(0)) {
      healed_.wait_for(lock, stop, delay, [&, seen = healings_] { return healings_ != seen; });
    }
    if (failure == Kind::unavailable) throw Unavailable("the store is unavailable (injected)");
    if (failure == Kind::request_lost) throw_unknown();
    return failure.has_value();
  }

  // After a write that was applied. Another thread may have used the fault up since meet().
  void lose_reply() {
    const std::lock_guard lock(mutex_);
    for (Fault& fault : faults_) {
      if (fault.kind_ != Kind::reply_lost || !is_armed(fault)) continue;
      spend(fault);
      ++calls_struck_;
      throw_unknown();
    }
  }

 private:
  using Kind = Fault::Kind;

  struct Choice {
    Millis delay{0};
    std::optional<Kind> failure;
  };

  [[noreturn]] static void throw_unknown() {
    throw OutcomeUnknown("the store did not confirm a write (injected)");
  }

  static bool is_armed(const Fault& fault) {
    if (fault.passes_ > 0) return false;
    return !fault.strikes_ || (*fault.strikes_ > 0 && !BackgroundWork::is_on_this_thread());
  }

  static void spend(Fault& fault) {
    if (fault.strikes_) --*fault.strikes_;
  }

  Choice choose(Call call) {
    std::erase_if(faults_, [](const Fault& fault) { return fault.strikes_ == 0U; });
    Choice choice;
    for (Fault& fault : faults_) {
      if (fault.writes_only_ && call != Call::write) continue;
      if (!is_armed(fault)) {
        if (!BackgroundWork::is_on_this_thread()) --fault.passes_;
        continue;
      }
      if (fault.kind_ != Kind::reply_lost) spend(fault);
      if (fault.kind_ != Kind::delay) return {choice.delay, fault.kind_};
      choice.delay = std::min(choice.delay + fault.delay_, Lifetime::longest);
    }
    return choice;
  }

  std::mutex mutex_;
  std::condition_variable_any healed_;
  std::vector<Fault> faults_;  // Guarded by mutex_.
  uint64_t healings_ = 0;      // Likewise.
  // So that a healthy store neither orders its callers, which would hide their races, nor has a
  // mutex that a fork could find held.
  std::atomic<bool> has_faults_ = false;
  std::atomic<size_t> calls_struck_ = 0;
};

}  // namespace engine

using Call = engine::FaultPlan::Call;

Fault Fault::outcome_unknown(Write write) {
  return Fault(write == Write::applied ? Kind::reply_lost : Kind::request_lost).on_writes();
}

Fault Fault::delay(Lifetime duration) {
  Fault fault(Kind::delay);
  fault.delay_ = duration.millis();
  return fault;
}

Fault Fault::times(size_t count) const {
  Fault fault = *this;
  fault.strikes_ = count;
  return fault;
}

Fault Fault::after(size_t count) const {
  Fault fault = *this;
  fault.passes_ = count;
  return fault;
}

Fault Fault::on_writes() const {
  Fault fault = *this;
  fault.writes_only_ = true;
  return fault;
}

FaultyStore::FaultyStore(std::shared_ptr<Store> wrapped)
    : StoreWrapper(std::move(wrapped)), plan_(std::make_shared<engine::FaultPlan>()) {}

FaultyStore::FaultyStore(std::shared_ptr<Store> wrapped, const FaultyStore& sibling)
    : StoreWrapper(std::move(wrapped)), plan_(sibling.plan_) {}

void FaultyStore::inject(const Fault& fault) { plan_->inject(fault); }

void FaultyStore::heal() { plan_->heal(); }

size_t FaultyStore::calls_struck() const { return plan_->calls_struck(); }

void FaultyStore::execute(const BatchView& batch, Replies& replies) {
  const bool writes = std::ranges::any_of(batch.commands, [](const Command& command) {
    return info(command.op).effect != CommandInfo::Effect::reads;
  });
  const bool loses_reply = plan_->meet(writes ? Call::write : Call::other);
  wrapped_store().execute(batch, replies);
  if (loses_reply && !replies.refused()) plan_->lose_reply();
}

void FaultyStore::wait(std::string_view key, Millis timeout, const std::stop_token& stop) {
  plan_->meet(Call::other, stop);
  wrapped_store().wait(key, timeout, stop);
}

void FaultyStore::before_call() { plan_->meet(Call::other); }

}  // namespace tenure
