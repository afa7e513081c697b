#include "server/command_index.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>

namespace tenure::server {
namespace {

constexpr size_t longest_name = 32;  // Bytes. No command has a longer one.
constexpr size_t most_quoted = 128;  // Bytes of a client's text in an error.

// The feature that a Redis command belongs to, if that is left out on purpose.
const char* missing_feature(const std::string& name) {
  if (name.starts_with("EVAL") || name.starts_with("FCALL") || name == "SCRIPT" ||
      name == "FUNCTION") {
    return "scripts";
  }
  if (name.ends_with("SUBSCRIBE") || name.ends_with("PUBLISH") || name == "PUBSUB")
    return "pub/sub";
  for (const char* stream :
       {"XACK", "XADD", "XAUTOCLAIM", "XCLAIM", "XDEL", "XGROUP", "XINFO", "XLEN", "XPENDING",
        "XRANGE", "XREAD", "XREADGROUP", "XREVRANGE", "XSETID", "XTRIM"}) {
    if (name == stream) return "streams";
  }
  return nullptr;
}

}  // namespace

std::span<const CommandSpec> all_commands() {
  // Never destroyed, because a server in a static object may still be running at exit.
  static const auto& commands = *new auto([] {
    std::vector<CommandSpec> all;
    for (const CommandInfo& data : command_table) {
      all.push_back(
          {.name = data.name, .arity = data.arity, .kind = CommandSpec::Kind::data, .op = data.op});
    }
    for (const auto part : {blocking_commands, connection_commands, info_commands,
                            keyspace_commands, native_commands, transaction_commands}) {
      std::ranges::copy(part(), std::back_inserter(all));
    }
    return all;
  }());
  return commands;
}

const CommandSpec* find_command(std::string_view name) {
  static const auto& by_name = *new auto([] {
    absl::flat_hash_map<std::string_view, const CommandSpec*> index;
    for (const CommandSpec& command : all_commands()) index.emplace(command.name, &command);
    return index;
  }());
  if (name.size() > longest_name) return nullptr;
  std::array<char, longest_name> capitals;
  std::ranges::transform(name, capitals.begin(), absl::ascii_toupper);
  const auto found = by_name.find(std::string_view(capitals.data(), name.size()));
  return found == by_name.end() ? nullptr : found->second;
}

std::string unknown_command(std::string_view name, Args args) {
  const std::string shown(name.substr(0, most_quoted));
  const std::string start = "ERR unknown command '" + shown + "'";
  if (const char* feature = missing_feature(upper_case(shown))) {
    return start + ": Tenure does not support " + feature;
  }
  std::string quoted;
  for (const std::string_view arg : args) {
    if (quoted.size() >= most_quoted) break;
    quoted += "'" + std::string(arg.substr(0, most_quoted - quoted.size())) + "' ";
  }
  return start + ", with args beginning with: " + quoted;
}

std::optional<std::string> subcommand_error(const CommandSpec& command, Args args) {
  if (command.subcommands.empty() || args.empty()) return std::nullopt;
  const std::string name(command.name);
  for (const Subcommand& known : command.subcommands) {
    if (!is_word(args[0], known.name)) continue;
    if (fits_arity(known.arity, args)) return std::nullopt;
    return wrong_arity(name + "|" + std::string(known.name));
  }
  return "ERR unknown subcommand '" + std::string(args[0].substr(0, most_quoted)) + "'. Try " +
         name + " HELP.";
}

}  // namespace tenure::server
