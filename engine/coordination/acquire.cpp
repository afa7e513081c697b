#include "coordination/held_lock.h"
#include "layout/names.h"
#include "names/lookup.h"
#include "open_domain.h"
#include "runtime/random.h"

#include <tenure/units.h>

#include <exception>
#include <thread>

namespace tenure::engine {
namespace {

constexpr Millis default_ttl{30'000};
constexpr Millis default_wait{30'000};
// A waiter looks again this often, in case its wake-up was lost in a failover or a clock jumped.
constexpr Millis longest_sleep{1000};
constexpr Millis outage_pause{50};
// Long enough for a woken waiter to get there first.
constexpr std::chrono::microseconds handover_pause{300};

// The attempts of one caller to get one lock.
class Acquisition {
 public:
  Acquisition(const LockTarget& target, const LockOptions& options)
      : target_(target), space_(*target.space), object_(target.handle) {
    const std::optional<Lifetime> ttl = options.ttl ? options.ttl : defaults().ttl;
    ttl_ = ttl ? ttl->millis() : default_ttl;
    append_token(holder_);
    append_token(holder_);
  }

  const LockOptions& defaults() const { return space_.domain().options().lock; }

  // Null if another holds the lock. Repeating it after OutcomeUnknown is safe.
  std::unique_ptr<HeldLock> attempt() {
    try {
      return ask();
    } catch (const OutcomeUnknown&) {
      // The lock may be ours, and would otherwise stand for its whole time with no holder.
      const std::exception_ptr unknown = std::current_exception();
      try {
        return ask();
      } catch (const Unavailable&) {
        std::rethrow_exception(unknown);
      }
    }
  }

  // Until the holder that attempt() met lets go, its time runs out, or `limit` passes.
  void wait(Millis limit, const std::stop_token& stop) {
    Batch batch;
    batch.guard(expect::equals(rival_), Op::hget, key_, field::holder);
    batch.add(Op::pttl, key_);
    if (counted_for_ != rival_) batch.add(Op::hincrby, key_, field::waiters, 1);
    const Replies replies = space_.store().run(batch);
    if (!replies.refused()) {
      counted_for_ = rival_;
      const Millis left(replies[0].integer());
      const Millis until_free = left < Millis(0) ? longest_sleep : left + Millis(1);
      space_.store().wait(space_.keys().wake(rival_), std::min({limit, until_free, longest_sleep}),
                          stop);
    }
    if (counted_for_ == rival_) space_.store().call(Op::lpop, space_.keys().wake(rival_));
  }

  std::string describe() const { return space_.describe(target_.name); }

 private:
  std::unique_ptr<HeldLock> ask() {
    while (true) {
      Batch batch;
      const size_t identity_guards = guard_identity(batch);
      if (just_handed_over(key_)) std::this_thread::sleep_for(handover_pause);
      const size_t namespace_guard = space_.guard_default(batch, space_.known_default());
      batch.guard(expect::equals_or_absent(holder_), Op::hget, key_, field::holder);
      batch.add(Op::hincrby, space_.keys().settings(), field::fence, 1);
      batch.add(Op::hset, key_, field::holder, holder_);
      batch.add(Op::pexpireat, key_, NowPlus{ttl_});
      const Renewer::Asked asked = space_.domain().renewer().asking();
      Replies replies;
      space_.read(batch, replies, target_.name);
      if (!replies.refused()) {
        const auto token = static_cast<uint64_t>(replies[0].integer());
        auto held = std::make_unique<HeldLock>(target_.space,
                                               HeldLock::Grant{key_, holder_, token, ttl_, asked});
        if (held->was_overtaken()) continue;
        return held;
      }
      if (replies.found().kind() == Reply::Kind::error) throw_failure(replies.found(), describe());
      if (*replies.failed_guard() < identity_guards) {
        look_again(replies.found());
      } else if (replies.failed_guard() == namespace_guard) {
        space_.learn_default(replies.found());
      } else {
        rival_ = replies.found().text();
        if (!is_held_by_this_thread(rival_)) return nullptr;
        throw InvalidArgument(cat(describe(), " is already locked by this thread"));
      }
    }
  }

  // Finds the lock's key, and makes the batch depend on that being the canonical name's.
  size_t guard_identity(Batch& batch) {
    if (object_ != nullptr) {
      binding_ = object_->binding();
      binding_->guard(batch);
      key_ = space_.keys().lock(binding_->name);
    } else {
      batch.guard(
          stale_alias_.empty() ? expect::lacks_prefix(alias_prefix) : expect::equals(stale_alias_),
          Op::hget, space_.keys().record(target_.name), field::head);
      key_ = space_.keys().lock(target_.name);
    }
    return batch.view().guards.size();
  }

  void look_again(const Reply& found) {
    if (target_.handle != nullptr) {
      target_.handle->look();
      return;
    }
    const bool met_alias = object_ == nullptr && found.text().starts_with(alias_prefix);
    object_ = met_alias ? find_handle(target_.space, target_.name) : nullptr;
    stale_alias_ = met_alias && object_ == nullptr ? found.text() : "";
  }

  const LockTarget& target_;
  const Space& space_;
  std::shared_ptr<Handle> object_;  // Null while the target is a plain name.
  std::shared_ptr<const Binding> binding_;
  std::string stale_alias_;  // The name's head, if it is an alias of something gone.
  Millis ttl_;
  std::string holder_;
  std::string key_;
  std::string rival_;
  std::string counted_for_;  // The last rival whose waiters this one has joined.
};

}  // namespace

LockTarget::LockTarget(std::shared_ptr<Handle> object)
    : space(object->shared_space()), name(object->name()), handle(std::move(object)) {}

LockTarget::LockTarget(std::shared_ptr<Space> in_space, std::string_view object_name)
    : space(std::move(in_space)), name(object_name) {
  check_object_name(name);
}

std::unique_ptr<HeldLock> acquire_lock(const LockTarget& target, const LockOptions& options) {
  Acquisition acquisition(target, options);
  const Millis patience = options.wait.value_or(acquisition.defaults().wait.value_or(default_wait));
  const std::stop_token& stop =
      options.stop.stop_possible() ? options.stop : acquisition.defaults().stop;
  const SteadyTime end = steady_after(patience);
  const auto can_go_on = [&] { return time_until(end) > Millis(0) && !stop.stop_requested(); };
  // One that is already waiting sits out a restart or a failover.
  bool waiting = false;
  while (true) {
    try {
      if (std::unique_ptr<HeldLock> held = acquisition.attempt()) return held;
      if (!can_go_on()) break;
      waiting = true;
      acquisition.wait(time_until(end), stop);
      if (stop.stop_requested()) break;
    } catch (const Unavailable&) {
      if (!waiting || !can_go_on()) throw;
      std::this_thread::sleep_for(outage_pause);
    } catch (const OutcomeUnknown&) {
      if (!can_go_on()) throw;
      waiting = true;
    }
  }
  throw LockTimeout(cat(acquisition.describe(), " is still locked ",
                        stop.stop_requested()
                            ? "and the wait was stopped"
                            : cat("after ", format_duration(std::max(patience, Millis(0))))));
}

std::optional<Lock> try_acquire_lock(const LockTarget& target, const LockOptions& options) {
  std::unique_ptr<HeldLock> held = Acquisition(target, options).attempt();
  if (held == nullptr) return std::nullopt;
  return Lock(std::move(held));
}

}  // namespace tenure::engine
