#pragma once

#include <tenure/batch.h>

#include <string>

#include "redis/request.h"

namespace tenure::redis {

// A batch as the script takes it: a flat list of words, and steps that consume them in order.
//
//   Step: kind (1 byte) | size (2 bytes, big-endian)
//
// Each argument of a script costs Redis an allocation, so the steps are packed into one.
class BatchPlan {
 public:
  // Kinds 0 to 5 are guards, numbered as Expectation::Test: `size` words of a read, then an
  // operand if the test has one. With no words, a guard tests the next field that `read_fields`
  // found.
  enum class Step : uint8_t {
    // Runs `size` words as a command.
    command = 6,
    // Lua can pass a command about 8,000 words, so a longer one runs in pieces, the last of which
    // is a `command`. These say how a piece's answer goes into that of the next.
    piece_to_sum = 7,
    piece_to_join = 8,
    piece_to_drop = 9,
    // Adds `now` to the next command's word number `size`.
    add_now = 10,
    // The next guard or command does not run: its one word is its error.
    reject = 11,
    // Runs `size` words of an HMGET, in place of the HGETs of the guards that follow.
    read_fields = 12,
  };

  // Throws LimitExceeded for a long command that cannot be run in pieces.
  explicit BatchPlan(const BatchView& batch);

  std::string_view steps() const { return steps_; }
  const Words& words() const { return words_; }

 private:
  using Args = std::span<const std::string_view>;

  void add_step(Step step, size_t size);
  void add_field_guards(std::span<const Guard> guards);
  void add_operand(const Expectation& expected);
  void add_command(Step step, const Command& command);
  void add_call(Step step, const Command& command, Args more = {});
  void add_error(Step step, std::string_view error);
  void add_in_pieces(const Command& command);

  std::string steps_;
  Words words_;
};

}  // namespace tenure::redis
