#pragma once

#include "server/command_index.h"
#include "server/output.h"

namespace tenure::server {

// BLPOP and its kin, each as the Store command that it runs once there is something to pop.
class BlockingPop {
 public:
  // Throws CommandError for a bad timeout.
  BlockingPop(const CommandSpec& command, Args args);

  // Pops now, or suspends the session.
  void run(Session& session) const;

  // For a transaction, where nothing waits.
  void add_to(Batch& batch) const { add_to(batch, keys_); }
  void reply(Output& out, const Reply& popped) const;

 private:
  void add_to(Batch& batch, std::span<const std::string> keys) const;
  bool attempt(Session& session, std::span<const std::string> keys) const;

  Op op_;
  std::vector<std::string> keys_;  // Those that it waits for.
  std::vector<std::string> rest_;  // The arguments after them.
  bool counts_keys_ = false;       // The keys' number goes before them.
  bool flattens_ = false;          // The reply is the key and one element, with no nesting.
  std::optional<Millis> timeout_;
};

}  // namespace tenure::server
