// The tenure command.

#include <tenure/error.h>

#include <iostream>

#include "command.h"
#include "output.h"
#include "session.h"

namespace tenure::cli {
namespace {

enum ExitStatus : uint8_t { done = 0, not_found = 1, bad_input = 2, failed = 3 };

template <class... Errors>
bool is_one_of(const std::exception& error) {
  return (dynamic_cast<const Errors*>(&error) || ...);
}

ExitStatus status_of(const std::exception& error) {
  if (is_one_of<NotFound, ObjectGone>(error)) return not_found;
  if (is_one_of<InvalidArgument, TypeError, LimitExceeded, LifecycleError>(error)) return bad_input;
  return failed;
}

void run(int argc, const char* const* argv) {
  std::vector<Command> commands = value_commands();
  for (Command& command : lifetime_commands()) commands.push_back(std::move(command));
  commands.push_back(defaults_command());
  commands.push_back(list_command());
  commands.push_back(tree_command());
  commands.push_back(stats_command());
  commands.push_back(lock_command());
  commands.push_back(serve_command());
  commands.push_back(copy_command());
  commands.push_back(discard_copy_command());
  for (Command& command : export_commands()) commands.push_back(std::move(command));
  for (Command& command : upkeep_commands()) commands.push_back(std::move(command));

  if (const auto invocation = parse_command_line(argc, argv, commands)) {
    invocation->command.run(invocation->arguments, Session(invocation->arguments));
  }
  if (!std::cout.flush()) throw Error("cannot write to standard output");
}

}  // namespace
}  // namespace tenure::cli

int main(int argc, char** argv) {
  try {
    tenure::cli::run(argc, argv);
    return tenure::cli::done;
  } catch (const tenure::cli::ProgramFailed& failure) {
    return failure.status;
  } catch (const std::exception& error) {
    tenure::cli::print_message(error.what());
    return tenure::cli::status_of(error);
  }
}
