#include <tenure/policy.h>
#include <tenure/units.h>

#include <absl/time/time.h>

#include <ostream>

namespace tenure {

std::string to_string(const Policy& policy) {
  switch (policy.kind()) {
    case Policy::Kind::permanent:
      return "permanent";
    case Policy::Kind::ttl:
      return "ttl " + format_duration(policy.duration());
    case Policy::Kind::sliding:
      return "sliding " + format_duration(policy.duration());
    case Policy::Kind::until: {
      const absl::Time time = absl::FromUnixMillis(policy.deadline().time_since_epoch().count());
      return "until " + absl::FormatTime("%Y-%m-%dT%H:%M:%E*SZ", time, absl::UTCTimeZone());
    }
    case Policy::Kind::leased:
      break;
  }
  return "leased";
}

std::ostream& operator<<(std::ostream& out, const Policy& policy) {
  return out << to_string(policy);
}

}  // namespace tenure
