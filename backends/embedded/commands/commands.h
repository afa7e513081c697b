#pragma once

#include "embedded/batch_rules.h"
#include "embedded/commands/call.h"

namespace tenure::embedded {

// Each runs the commands of its part of Op, and adds one reply or throws CommandError.
void run_key_command(const Call& call);
void run_string_command(const Call& call);
void run_bit_command(const Call& call);
void run_hash_command(const Call& call);
void run_list_command(const Call& call);
void run_set_command(const Call& call);
void run_sorted_set_command(const Call& call);

// Commands with a file of their own, to which those above hand over.
void run_sort(const Call& call);
void run_lcs(const Call& call);
void run_sorted_set_range(const Call& call);
void run_sorted_set_algebra(const Call& call);

// Adds the batch's keys to the transaction, locks it, checks the guards and runs the commands. The
// caller commits.
void run_batch(Transaction& transaction, const BatchView& batch, Replies& replies,
               const BatchRules& rules = {});

}  // namespace tenure::embedded
