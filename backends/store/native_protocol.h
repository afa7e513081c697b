#pragma once

// What Tenure's server and its own client say to each other beyond Redis's commands. Requests and
// replies are plain RESP, and numbers in a request are decimal.
//
// The reply to HELLO has the field `tenure`, whose value is the integer `version`.
//
//   TENURE.BATCH flags guards {test operand COMMAND}... {COMMAND}...
//       where COMMAND is: name relative_times argument_count argument...
//       -> [the failed guard's index, what it found], or [-1, each command's reply...]
//   TENURE.WAIT key milliseconds  -> OK, as Store::wait returns
//   TENURE.EXPIRE limit           -> [removed, more_due]
//   TENURE.STATS                  -> [keys, expired, backlog, memory, max_memory, disk, lag],
//                                    with -1 for none
//
// SCAN and TIME serve for Store::scan and Store::now. An exception of the store is an error reply
// in place of the whole answer: see error_text().

#include <tenure/batch.h>
#include <tenure/error.h>
#include <tenure/store.h>

#include <array>
#include <charconv>
#include <span>
#include <string>

namespace tenure::native {

inline constexpr std::string_view hello_field = "tenure";
inline constexpr int64_t version = 1;

inline constexpr std::string_view batch_command = "TENURE.BATCH";
inline constexpr std::string_view wait_command = "TENURE.WAIT";
inline constexpr std::string_view expire_command = "TENURE.EXPIRE";
inline constexpr std::string_view stats_command = "TENURE.STATS";

// A batch's flags.
inline constexpr uint32_t frees_memory = 1;
inline constexpr uint32_t must_sync = 2;  // As sync=always, whatever the server's own setting.

// On a clean stop, the last thing on each connection, after every reply that is due: no request
// that is still unanswered has run or will run, so it can safely be sent elsewhere. It can arrive
// while no request is out, and can still be read after a send has failed.
inline constexpr std::string_view goodbye =
    "GOODBYE the server is stopping, and ran no unanswered command";

// How many words for_each_word() gives.
inline size_t word_count(const BatchView& batch) {
  size_t count = 3;
  for (const Guard& guard : batch.guards) count += 5 + guard.read.args.size();
  for (const Command& command : batch.commands) count += 3 + command.args.size();
  return count;
}

// Calls put(std::string_view) with each word of the request, which lasts only for that call. Adds
// the flag frees_memory itself.
template <class Put>
void for_each_word(const BatchView& batch, uint32_t flags, Put&& put) {
  const auto put_number = [&](uint64_t number) {
    std::array<char, 20> digits;
    put(std::string_view(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr));
  };
  const auto put_command = [&](const Command& command) {
    put(info(command.op).name);
    put_number(command.relative_times);
    put_number(command.args.size());
    for (const std::string_view arg : command.args) put(arg);
  };
  put(batch_command);
  put_number(flags | (batch.frees_memory ? frees_memory : 0));
  put_number(batch.guards.size());
  for (const Guard& guard : batch.guards) {
    put_number(static_cast<uint64_t>(guard.expected.test));
    put(guard.expected.operand);
    put_command(guard.read);
  }
  for (const Command& command : batch.commands) put_command(command);
}

// The answer to TENURE.STATS, and back.
std::array<int64_t, 7> encode_stats(const StoreStats& stats);
StoreStats decode_stats(std::span<const Reply> numbers);

// A code for the exception's class, a space, and its message.
std::string error_text(const std::exception& error);

// Throws the exception that error_text() described, and Unavailable for the goodbye. Returns if the
// text is any other error.
void throw_if_store_error(std::string_view text);

}  // namespace tenure::native
