#include "server/transaction_state.h"

#include <utility>

namespace tenure::server {

bool TransactionState::queue(const CommandSpec& command, Args args, size_t most_bytes) {
  queued_bytes += sizeof(Queued);
  for (const std::string_view arg : args) queued_bytes += sizeof(std::string) + arg.size();
  if (queued_bytes > most_bytes) return false;
  const bool was_spoiled = std::exchange(spoiled, true);  // In case memory runs out.
  queued.push_back({&command, {args.begin(), args.end()}});
  spoiled = was_spoiled;
  return true;
}

void TransactionState::unwatch() {
  watches.clear();
  watched_bytes = 0;
  touched = false;
}

void TransactionState::clear() {
  unwatch();
  open = spoiled = false;
  queued.clear();
  queued_bytes = 0;
}

}  // namespace tenure::server
