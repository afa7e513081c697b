#include "embedded/commands/commands.h"
#include "store/command_rules.h"

namespace tenure::embedded {
namespace {

// Op lists the commands type by type, so the first of each type marks where its part begins.
void dispatch(const Call& call) {
  if (call.op < Op::get) {
    run_key_command(call);
  } else if (call.op < Op::setbit) {
    run_string_command(call);
  } else if (call.op < Op::hget) {
    run_bit_command(call);
  } else if (call.op < Op::lpush) {
    run_hash_command(call);
  } else if (call.op < Op::sadd) {
    run_list_command(call);
  } else if (call.op < Op::zadd) {
    run_set_command(call);
  } else {
    run_sorted_set_command(call);
  }
}

// A copy of the call's arguments, with the batch's `now` added to those that are relative times.
std::span<const std::string_view> add_now(const Call& call, uint32_t relative_times) {
  auto* args = call.transaction.scratch().allocate<std::string_view>(call.args.size());
  std::ranges::uninitialized_copy(call.args, std::span(args, call.args.size()));
  for (size_t i = 0; relative_times != 0 && i < call.args.size(); ++i, relative_times >>= 1U) {
    if ((relative_times & 1U) == 0) continue;
    const int64_t millis = checked_sum(call.integer(i), call.transaction.now());
    if (call.moment.text.empty() || call.moment.millis != millis) {
      call.moment = {millis, call.text_of(millis)};
    }
    args[i] = call.moment.text;
  }
  return {args, call.args.size()};
}

size_t bytes_of(const Reply& reply) {
  size_t bytes = sizeof(Reply);
  if (reply.kind() == Reply::Kind::text) bytes += reply.text().size();
  if (reply.kind() != Reply::Kind::array) return bytes;
  for (const Reply& item : reply.items()) bytes += bytes_of(item);
  return bytes;
}

// Takes the command's keys off the front of `keys`. Returns false if the command failed.
bool run(Transaction& transaction, const Command& command, Slot* const*& keys, Replies& replies,
         ReplyBudget budget, Moment& moment) {
  Slot* const* first_key = keys;
  for_each_key(command, [&](std::string_view /*key*/) { ++keys; });
  Call call{command.op, command.args, {first_key, keys}, transaction, replies, budget, moment};
  try {
    if (!info(command.op).accepts(command.args.size())) call.fail_arity();
    if (command.relative_times != 0) call.args = add_now(call, command.relative_times);
    dispatch(call);
    return true;
  } catch (const CommandError& error) {
    replies.add_error(error.what());
    return false;
  }
}

}  // namespace

void run_batch(Transaction& transaction, const BatchView& batch, Replies& replies,
               const BatchRules& rules) {
  absl::InlinedVector<Slot*, 32> keys;
  const auto add = [&](std::string_view key) { keys.push_back(&transaction.add(key)); };
  for (const Guard& guard : batch.guards) {
    require_read(guard);
    for_each_key(guard.read, add);
  }
  for (const Command& command : batch.commands) for_each_key(command, add);
  transaction.lock();

  Slot* const* next_key = keys.data();
  ReplyBudget budget{rules.most_reply_bytes};
  Moment moment;
  for (size_t i = 0; i < batch.guards.size(); ++i) {
    replies.start(1);
    run(transaction, batch.guards[i].read, next_key, replies, budget, moment);
    if (!replies[0].meets(batch.guards[i].expected) ||
        (rules.abandoned != nullptr && *rules.abandoned)) {
      replies.refuse(i);
      return;
    }
  }
  // Many writers guard on one key, such as a namespace's record.
  if (!batch.guards.empty()) transaction.keep_only({next_key, keys.data() + keys.size()});
  replies.start(batch.commands.size());
  for (const Command& command : batch.commands) {
    if (budget.most != SIZE_MAX && replies.size() > 0) {
      budget.spent += bytes_of(replies[replies.size() - 1]);
      budget.check();
    }
    if (!run(transaction, command, next_key, replies, budget, moment) && !rules.runs_past_errors)
      return;
  }
}

}  // namespace tenure::embedded
