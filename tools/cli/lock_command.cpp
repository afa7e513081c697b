// The command that runs a program while it holds a lock.

#include <tenure/units.h>

#include "child.h"
#include "command.h"
#include "input.h"
#include "output.h"
#include "session.h"

namespace tenure::cli {
namespace {

// How often to ask whether the lock is lost: a call to the store, against time run without it.
constexpr Millis watch_interval{100};
// For the program to clean up once the lock is lost.
constexpr Millis grace{5000};

LockOptions read_lock_options(const Arguments& arguments) {
  LockOptions options;
  if (arguments.has("--ttl")) options.ttl = parse_duration(arguments["--ttl"]);
  if (arguments.has("--wait")) options.wait = parse_duration(arguments["--wait"]);
  return options;
}

Lock acquire(const Session& session, const LockOptions& options) {
  const Uri& target = session.target();
  if (target.name.empty()) {
    throw InvalidArgument("a namespace has no lock; name one in it, as in " +
                          target.namespace_name + "/NAME");
  }
  // The store's threads must leave signals to this one, which they may end while it waits.
  const Domain domain = [&] {
    const DeferredSignals deferred;
    return session.open_domain(target.steps.empty() ? Access::create : Access::change);
  }();
  if (!target.steps.empty()) return domain.at(target).object().lock(options);
  return session.ensure_namespace(domain).lock(target.name, options);
}

// Returns whether the lock was held to the end. An outage now must not hide the program's status.
bool release(Lock& held) {
  if (held.lost()) return false;
  try {
    return held.unlock();
  } catch (const Error& error) {
    print_message(std::string("the lock stays until its time is up: ") + error.what());
    return true;
  }
}

void lock(const Arguments& arguments, const Session& session) {
  if (arguments.program().empty()) {
    throw InvalidArgument("give the command to run after --; see tenure lock --help");
  }
  Lock held = acquire(session, read_lock_options(arguments));
  const std::string loss = "lost the lock on " + session.target().to_string();
  Child child(arguments.program(), "TENURE_LOCK_TOKEN", std::to_string(held.token()));
  std::optional<int> status;
  while (!(status = child.wait_for(watch_interval))) {
    if (!held.lost()) continue;
    child.end(grace);
    throw Error(loss + ", so the command was ended");
  }
  if (!release(held)) throw Error(loss + " before the command ended");
  if (*status != 0) throw ProgramFailed(*status);
}

}  // namespace

Command lock_command() {
  using Kind = Parameter::Kind;
  return {
      .name = "lock",
      .summary = "Run the command after -- while holding a lock; its token is in TENURE_LOCK_TOKEN",
      .example = "tenure lock jobs/backup --wait 5m -- ./backup.sh --full",
      .parameters = {target_parameter(),
                     {Kind::option, "--wait", "How long to wait for the lock; 30s by default",
                      "DURATION"},
                     {Kind::option, "--ttl",
                      "How long the lock outlasts a killed holder; 30s by default", "DURATION"}},
      .run = lock,
      .runs_program = true};
}

}  // namespace tenure::cli
