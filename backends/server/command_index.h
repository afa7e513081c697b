#pragma once

#include <tenure/command.h>

#include <optional>
#include <string>
#include <vector>

#include "server/arguments.h"
#include "store/command_rules.h"

namespace tenure::server {

class Session;

// The Redis whose commands these are. Clients choose features by it.
inline constexpr std::string_view redis_version = "7.0.0";

struct Subcommand {
  std::string_view name;  // In lower case.
  int arity;              // It counts the command's name too.
};

// A command that the server knows.
struct CommandSpec {
  enum class Kind : uint8_t {
    data,      // One of Store's.
    blocking,  // One of Store's once there is something to pop.
    keyspace,  // It names no keys but touches them.
    plain,     // It touches no key.
    control,   // It steers a transaction, so MULTI does not queue it.
    alone,     // It cannot be part of a transaction.
  };

  std::string_view name;  // In capitals.
  int arity;              // As in CommandInfo.
  Kind kind;
  // Adds one reply or suspends the session. It fails by throwing. Null for data and blocking.
  void (*run)(Session& session, Args args) = nullptr;
  bool needs_auth = true;
  Op op = {};  // For data and blocking.
  // If there are any, the first argument is one of them.
  std::span<const Subcommand> subcommands = {};
};

std::span<const CommandSpec> all_commands();
// In any case. Null if there is none.
const CommandSpec* find_command(std::string_view name);
// The error for a name that find_command() does not know.
std::string unknown_command(std::string_view name, Args args);
inline bool fits_arity(int arity, Args args) {
  CommandInfo shape{};
  shape.arity = arity;
  return shape.accepts(args.size());
}
// The error if the first of `args` is an unknown subcommand, or one whose arity they do not fit.
std::optional<std::string> subcommand_error(const CommandSpec& command, Args args);

// The parts of all_commands().
std::vector<CommandSpec> blocking_commands();
std::vector<CommandSpec> connection_commands();
std::vector<CommandSpec> info_commands();
std::vector<CommandSpec> keyspace_commands();
std::vector<CommandSpec> native_commands();
std::vector<CommandSpec> transaction_commands();

}  // namespace tenure::server
