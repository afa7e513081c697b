// Calls on objects, locks and domains, each beside what it means in the model.

#include "driver.h"

namespace tenure::test {

using namespace std::chrono_literals;

void Driver::use_object(const Handle& handle) {
  const Object& object = handle.object;
  const auto root = [&] {
    const Id id = resolve(handle);
    if (model_.nodes[id].owner != 0) refuse("LifecyclePermission");
    return id;
  };
  const Policy policy = any_policy();
  const Millis lifetime = any_lifetime();
  const Value scalar = any_scalar();
  switch (below(11)) {
    case 0:
      return both(
          words("persist", handle), [&] { object.persist(); },
          [&] { model_.start_clock(root(), Policy::permanent()); });
    case 1:
      return both(
          words("expire_in", handle, lifetime.count()), [&] { object.expire_in(lifetime); },
          [&] {
            if (model_.nodes[root()].policy.kind() == Policy::Kind::sliding)
              refuse("LifecycleError");
            model_.start_clock(root(), Policy::ttl(lifetime));
          });
    case 2:
      return both(
          words("refresh_ttl", handle), [&] { object.refresh_ttl(); },
          [&] { model_.start_clock(root(), model_.nodes[root()].policy); });
    case 3: {
      const bool ahead = time_.exact && one_in(2);
      const TimePoint deadline = ahead ? model_.now + lifetime : TimePoint(1h);
      return both(
          words("expire_at", handle, ahead ? lifetime.count() : -1),
          [&] { object.expire_at(deadline); },
          [&] {
            if (model_.nodes[root()].policy.kind() == Policy::Kind::sliding)
              refuse("LifecycleError");
            ahead ? model_.start_clock(root(), Policy::until(deadline))
                  : model_.erase_object(root());
          });
    }
    case 4:
      return both(
          words("set_value", handle, scalar),
          [&] {
            object.set_value(scalar);
            return object.value();
          },
          [&] {
            if (model_.nodes[resolve(handle)].type >= Type::list) refuse("TypeError");
            model_.update(resolve(handle), scalar);
            return Value(scalar);
          });
    case 5:
      return both(
          words("exists", handle), [&] { return object.exists(); },
          [&] { return model_.nodes.contains(handle.id) || model_.find(handle.name) != 0; });
    case 6:
    case 7:
    case 8: {
      const bool locked = object.exists() && locks_.contains(object.canonical_name());
      return both(
          words("take_ownership", handle), [&] { object.take_ownership(); },
          [&] {
            resolve(handle);
            if (!model_.is_alias(handle.name)) refuse("InvalidArgument");
            if (locked) refuse("LifecycleError");
            model_.take_ownership(handle.name);
            ++tally_["took ownership"];
          });
    }
    default:
      return both(
          words("set_policy", handle, policy), [&] { object.set_policy(policy); },
          [&] { model_.start_clock(root(), policy); });
  }
}

void Driver::use_lock() {
  if (!locks_.empty() && one_in(2)) {
    Lock& lock = locks_.begin()->second;
    both(
        words("unlock", locks_.begin()->first), [&] { return !lock.lost() && lock.unlock(); },
        [] { return true; });
    locks_.erase(locks_.begin());
    return;
  }
  const std::string name = any_name();
  const bool exists = model_.find(name) != 0;
  const std::string canonical = exists ? ns_->object(name).canonical_name() : name;
  const bool held = locks_.contains(canonical);
  const LockOptions options = {.ttl = std::chrono::years(10)};
  both(
      words("try_lock", name),
      [&] {
        std::optional<Lock> lock = exists && one_in(2) ? ns_->object(name).try_lock(options)
                                                       : ns_->try_lock(name, options);
        if (!lock) return false;
        const bool grew = lock->token() > std::exchange(last_token_, lock->token());
        locks_.emplace(canonical, std::move(*lock));
        return grew;
      },
      [&] {
        if (held) refuse("InvalidArgument");
        return true;
      });
}

void Driver::pass_time(Millis step) {
  both(
      words("advance", step / 1h), [&] { time_.advance(step); },
      [&] {
        model_.now += step;
        model_.expire([&](const Node& root) { return root.deadline <= model_.now; });
      });
}

void Driver::end_lease() {
  if (!lease_) return;
  both(
      "revoke",
      [&] {
        const bool lost = lease_->lost();
        lease_->revoke();
        return !lost && lease_->lost();
      },
      [&] {
        model_.expire([](const Node& root) { return root.policy.kind() == Policy::Kind::leased; });
        return true;
      });
  lease_.reset();
}

void Driver::use_domain() {
  const int kind = below(40);
  if (kind < 18) return pass_time((1 + below(2)) * 1h);
  if (kind < 30) return both("expire_step", [&] { domain_->expire_step(1 + below(20)); }, [] {});
  if (kind < 32) return both("run_gc", [&] { domain_->run_gc(); }, [] {});
  if (kind < 36) return end_lease();
  if (kind < 39) {
    const Policy policy = any_default_policy();
    return both(
        words("set_default_policy", policy), [&] { ns_->set_default_policy(policy); },
        [&] { model_.default_policy = policy; });
  }
  if (one_in(2)) return both("clear", [&] { ns_->clear(); }, [&] { model_.names.clear(); });
  end_lease();
  locks_.clear();
  both(
      "delete and create the namespace",
      [&] {
        const bool deleted = domain_->delete_namespace("main");
        domain_->ensure_namespace("main", model_.default_policy);
        return deleted;
      },
      [&] {
        model_.names.clear();
        return true;
      });
}

}  // namespace tenure::test
