#pragma once

#include <tenure/reply.h>

#include "embedded/keyspace.h"

namespace tenure::embedded {

// A short cut past run_batch() for the commonest call: a batch that is one GET, of a key that is
// absent or holds a live, small string in RAM. Nothing has to be expired, read back or taken back
// then, so it needs no Transaction. Returns false for anything else, which run_batch() must answer.
inline bool try_lone_get(Keyspace& keyspace, const BatchView& batch, Replies& replies) {
  if (batch.commands.size() != 1 || !batch.guards.empty()) return false;
  const Command& command = batch.commands[0];
  if (command.op != Op::get || command.args.size() != 1 || command.relative_times != 0)
    return false;
  const Name key(command.args[0]);
  replies.start(1);
  Shard& shard = keyspace.shard(Keyspace::shard_of(key));
  const std::lock_guard lock(shard.mutex);
  Entry* entry = shard.entries.find(key);
  if (entry == nullptr) {
    replies.add_nil();
    return true;
  }
  const Value value = entry->value();
  if (value.type != Type::string || value.box != nullptr || value.cold) return false;
  if (value.deadline != no_deadline && entry->is_due(keyspace.now())) return false;
  entry->note_use();
  replies.add_text(value.bytes);
  return true;
}

}  // namespace tenure::embedded
