// The commands that read and change lifetimes.

#include <tenure/units.h>

#include <iomanip>
#include <sstream>

#include "command.h"
#include "input.h"
#include "output.h"
#include "session.h"

namespace tenure::cli {
namespace {

void ttl(const Arguments& /*arguments*/, const Session& session) {
  session.require_name();
  const std::optional<Millis> left =
      session.holder_of_target(session.open_domain(Access::read)).remaining_ttl();
  if (!left) return print_line("permanent");
  std::ostringstream seconds;
  seconds << std::fixed << std::setprecision(3) << std::chrono::duration<double>(*left).count();
  print_line(seconds.str());
}

void expire(const Arguments& arguments, const Session& session) {
  const Lifetime lifetime = parse_duration(arguments["DURATION"]);
  session.open_target(Access::change).object().expire_in(lifetime);
}

void persist(const Arguments& /*arguments*/, const Session& session) {
  session.open_target(Access::change).object().persist();
}

}  // namespace

std::vector<Command> lifetime_commands() {
  const Parameter target = target_parameter();
  const Parameter duration{Parameter::Kind::required, "DURATION", "Such as 90s or 1h30m"};
  return {
      {"ttl",
       R"(Print the seconds left, or "permanent")",
       "tenure ttl sessions/ada",
       {target},
       ttl},
      {"expire",
       "Make an object expire after a fixed time",
       "tenure expire codes/otp 5m",
       {target, duration},
       expire},
      {"persist", "Make an object permanent", "tenure persist sessions/ada", {target}, persist},
  };
}

}  // namespace tenure::cli
