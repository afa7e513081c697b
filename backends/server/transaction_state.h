#pragma once

#include "server/command_index.h"
#include "server/observation.h"

namespace tenure::server {

// What WATCH and MULTI have gathered for one client's EXEC.
struct TransactionState {
  struct Queued {
    const CommandSpec* command;
    std::vector<std::string> args;
  };
  struct Watch {
    std::optional<Observation> observation;
    bool existed = false;  // Expiry is no change to an observer, so EXEC compares this.
  };

  // Returns false if the queue would take more than `most_bytes`.
  bool queue(const CommandSpec& command, Args args, size_t most_bytes);
  void unwatch();
  void clear();

  bool open = false;
  bool spoiled = false;  // A command was refused, so EXEC must be too.
  std::vector<Queued> queued;
  size_t queued_bytes = 0;
  size_t reply_start = 0;             // Where EXEC's reply begins in the output.
  std::atomic<bool> touched = false;  // A watched key has changed.
  std::map<std::string, Watch> watches;
  size_t watched_bytes = 0;
};

}  // namespace tenure::server
