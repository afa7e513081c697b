#include "redis/wide_reads.h"

#include <algorithm>

namespace tenure::redis {
namespace {

// A reply's size is not known beforehand, so the number of fields stands for it.
constexpr size_t fewest_fields = 8;

// Each call costs more from Lua than in a transaction, which has a cost of its own.
constexpr size_t fewest_commands = 16;
// A larger batch goes to the script, since the client allows only that more time for its size.
constexpr size_t most_arguments = 250'000;

bool is_many_plain_reads(const BatchView& batch) {
  if (!batch.guards.empty() || batch.commands.size() < fewest_commands) return false;
  size_t arguments = 0;
  for (const Command& command : batch.commands) arguments += 1 + command.args.size();
  return arguments <= most_arguments;
}

bool is_wide_read(const BatchView& batch) {
  const auto is_wide = [](const Command& command) {
    return command.op == Op::hmget && command.args.size() > fewest_fields;
  };
  const auto needs_now = [](const Command& command) { return command.relative_times != 0; };
  // A limit on a size is there to keep the commands from running.
  const auto needs_script = [&](const Guard& guard) {
    return guard.expected.test == Expectation::Test::at_most || needs_now(guard.read);
  };
  return (std::ranges::any_of(batch.commands, is_wide) || is_many_plain_reads(batch)) &&
         std::ranges::none_of(batch.commands, needs_now) &&
         std::ranges::none_of(batch.guards, needs_script);
}

}  // namespace

bool WideReads::try_run(Client& client, const BatchView& batch, Replies& replies) {
  if (is_forbidden_ || !is_wide_read(batch)) return false;
  Replies answers;
  Queued queued{{}, batch.commands.size(), batch.guards.size(), answers};
  queued.add("MULTI", {});
  for (const Command& read : batch.commands) queued.add(info(read.op).name, read.args);
  for (const auto& [read, expected] : batch.guards) {
    queued.add(info(read.op).name, read.args);
  }
  const Words exec{"EXEC"};
  const std::string_view error = client.exchange({.words = exec, .queued = &queued}, replies);
  if (error.starts_with("ERR ") || error.find("NOPERM") != std::string_view::npos) {
    is_forbidden_ = true;
  }
  if (!error.empty() || replies.size() != queued.commands || answers.size() != queued.guards) {
    return false;
  }
  for (size_t i = 0; i < answers.size(); ++i) {
    if (!answers[i].meets(batch.guards[i].expected)) return false;
  }
  for (size_t i = 0; i < replies.size(); ++i) {
    if (replies[i].kind() == Reply::Kind::error) return false;
  }
  return true;
}

}  // namespace tenure::redis
