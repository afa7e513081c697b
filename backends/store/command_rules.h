#pragma once

// What every store says alike about a command before it runs.

#include <tenure/batch.h>
#include <tenure/error.h>

#include <absl/strings/ascii.h>

#include <algorithm>
#include <string>

namespace tenure {

inline bool writes(const Command& command) {
  return info(command.op).effect != CommandInfo::Effect::reads;
}

inline bool has_writes(const BatchView& batch) {
  return std::ranges::any_of(batch.commands, writes);
}

// Throws InvalidArgument if the guard's command writes.
inline void require_read(const Guard& guard) {
  if (writes(guard.read)) {
    throw InvalidArgument("a guard must be a read, not " + std::string(info(guard.read.op).name));
  }
}

// Redis's error for a command with too few or too many arguments.
inline std::string wrong_arity(std::string_view name) {
  return "ERR wrong number of arguments for '" + absl::AsciiStrToLower(std::string(name)) +
         "' command";
}

}  // namespace tenure
