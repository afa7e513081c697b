#pragma once

#include <tenure/clock.h>
#include <tenure/export.h>

#include <cstdint>
#include <iosfwd>
#include <string>

namespace tenure {

namespace engine {
struct PolicyAccess;
}

// When an object, and all that it owns, goes away.
class TENURE_API Policy {
 public:
  enum class Kind : uint8_t { permanent, ttl, sliding, until, leased };

  static Policy permanent() { return {Kind::permanent, 0}; }
  // Goes `lifetime` after it was assigned or its policy was last set. Changes do not move that.
  static Policy ttl(Lifetime lifetime) { return {Kind::ttl, lifetime.millis().count()}; }
  // Goes `lifetime` after the last change to it or to anything that it owns. Reads do not count.
  static Policy sliding(Lifetime lifetime) { return {Kind::sliding, lifetime.millis().count()}; }
  // Goes at a fixed time, as after Object::expire_at.
  static Policy until(TimePoint deadline) {
    return {Kind::until, deadline.time_since_epoch().count()};
  }

  Kind kind() const { return kind_; }
  // Zero unless the policy is ttl or sliding.
  Millis duration() const {
    return Millis(kind_ == Kind::ttl || kind_ == Kind::sliding ? number_ : 0);
  }
  // The epoch unless the policy is until.
  TimePoint deadline() const { return TimePoint(Millis(kind_ == Kind::until ? number_ : 0)); }

  bool operator==(const Policy&) const = default;

 private:
  friend struct engine::PolicyAccess;

  Policy(Kind kind, int64_t number) : kind_(kind), number_(number) {}

  Kind kind_;
  int64_t number_;  // The duration, the deadline or the lease's id.
};

// "permanent", "ttl 90s", "sliding 30m", "until 2027-01-02T10:00:00Z" or "leased".
TENURE_API std::string to_string(const Policy& policy);
TENURE_API std::ostream& operator<<(std::ostream& out, const Policy& policy);
TENURE_API std::ostream& operator<<(std::ostream& out, Policy::Kind kind);

}  // namespace tenure
