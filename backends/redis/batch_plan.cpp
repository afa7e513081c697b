#include "redis/batch_plan.h"

#include <tenure/error.h>

#include <absl/strings/ascii.h>
#include <absl/strings/charconv.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>

#include "store/command_rules.h"
#include "store/parse_number.h"

namespace tenure::redis {
namespace {

using Step = BatchPlan::Step;

// The most arguments in one call from Lua. Even, so that pairs stay together.
constexpr size_t piece_size = 7000;
// Lua's numbers are exact up to 2^53, which leaves this much for an offset from now.
constexpr int64_t longest_offset = int64_t{1} << 52U;

// How a long command is cut: each piece repeats the first `fixed` arguments.
struct Cut {
  Step step;
  size_t fixed;
  size_t group = 1;  // The rest come in groups of this many, such as a field and its value.
};

bool is_zadd_option(std::string_view word) {
  constexpr std::array options{"NX", "XX", "GT", "LT", "CH", "INCR"};
  return std::ranges::count(options, absl::AsciiStrToUpper(std::string(word))) != 0;
}

std::optional<Cut> cut_for(const Command& command) {
  constexpr size_t pairs = 2;
  switch (command.op) {
    case Op::del:
    case Op::unlink:
    case Op::exists:
    case Op::touch:
      return Cut{Step::piece_to_sum, 0};
    case Op::hdel:
    case Op::sadd:
    case Op::srem:
    case Op::zrem:
      return Cut{Step::piece_to_sum, 1};
    case Op::hset:
      return Cut{Step::piece_to_sum, 1, pairs};
    case Op::zadd: {
      constexpr size_t most_options = 100;  // They may repeat, and each piece has to hold them.
      const auto options = command.args.subspan(1, most_options);
      const auto end = std::ranges::find_if_not(options, is_zadd_option);
      return Cut{Step::piece_to_sum, 1 + static_cast<size_t>(end - options.begin()), pairs};
    }
    case Op::mget:
      return Cut{Step::piece_to_join, 0};
    case Op::hmget:
    case Op::smismember:
    case Op::zmscore:
      return Cut{Step::piece_to_join, 1};
    case Op::mset:
      return Cut{Step::piece_to_drop, 0, pairs};
    case Op::hmset:
      return Cut{Step::piece_to_drop, 1, pairs};
    case Op::lpush:
    case Op::lpushx:
    case Op::rpushx:
    case Op::rpush:
      return Cut{Step::piece_to_drop, 1};
    default:
      return std::nullopt;
  }
}

bool is_score(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double score = 0;
  const auto parsed = absl::from_chars(text.data(), text.data() + text.size(), score);
  return parsed.ec == std::errc() && parsed.ptr == text.data() + text.size() && !std::isnan(score);
}

bool has_bad_score(std::span<const std::string_view> pairs) {
  for (size_t i = 0; i < pairs.size(); i += 2) {
    if (!is_score(pairs[i])) return true;
  }
  return false;
}

void check_offset(const Command& command, size_t index) {
  const std::string_view text = index < command.args.size() ? command.args[index] : "";
  const std::optional<int64_t> offset = parse_number<int64_t>(text);
  if (!offset || *offset > longest_offset || *offset < -longest_offset) {
    throw InvalidArgument(std::string(info(command.op).name) +
                          ": a time relative to now must be a number within 2^52 ms");
  }
}

// The bound as Reply::meets reads it, in a form that Lua reads the same.
std::string bound_for_lua(std::string_view operand) {
  int64_t bound = 0;
  const auto parsed = std::from_chars(operand.data(), operand.data() + operand.size(), bound);
  return parsed.ec == std::errc() ? std::to_string(bound) : "-1e30";
}

// How many of the first guards read fields of the same hash, up to what one call can take.
size_t count_on_one_hash(std::span<const Guard> guards) {
  const auto joins = [&](const Guard& guard) {
    const Command& read = guard.read;
    return read.op == Op::hget && read.args.size() == 2 && read.relative_times == 0 &&
           read.args[0] == guards[0].read.args[0];
  };
  const auto candidates = guards.first(std::min(guards.size(), piece_size));
  return std::ranges::find_if_not(candidates, joins) - candidates.begin();
}

[[noreturn]] void throw_too_long(const Command& command) {
  throw LimitExceeded(absl::StrCat(std::string(info(command.op).name), " takes at most ",
                                   piece_size, " arguments here, inside a batch on Redis"));
}

}  // namespace

BatchPlan::BatchPlan(const BatchView& batch) {
  static_assert(static_cast<int>(Expectation::Test::at_most) + 1 ==
                static_cast<int>(Step::command));
  steps_.reserve(6 * (batch.guards.size() + batch.commands.size()));
  for (std::span<const Guard> guards = batch.guards; !guards.empty();) {
    const size_t count = std::max<size_t>(count_on_one_hash(guards), 1);
    if (count > 1) {
      add_field_guards(guards.first(count));
    } else {
      add_command(static_cast<Step>(guards[0].expected.test), guards[0].read);
      add_operand(guards[0].expected);
    }
    guards = guards.subspan(count);
  }
  for (const Command& command : batch.commands) add_command(Step::command, command);
}

void BatchPlan::add_step(Step step, size_t size) {
  steps_ += static_cast<char>(step);
  steps_ += static_cast<char>(size >> 8U);
  steps_ += static_cast<char>(size & 0xFFU);
}

void BatchPlan::add_field_guards(std::span<const Guard> guards) {
  add_step(Step::read_fields, 2 + guards.size());
  words_.add(info(Op::hmget).name);
  words_.add(guards[0].read.args[0]);
  for (const Guard& guard : guards) words_.add(guard.read.args[1]);
  for (const Guard& guard : guards) {
    add_step(static_cast<Step>(guard.expected.test), 0);
    add_operand(guard.expected);
  }
}

void BatchPlan::add_operand(const Expectation& expected) {
  using enum Expectation::Test;
  if (expected.test == at_most) {
    words_.add(bound_for_lua(expected.operand));
  } else if (expected.test != absent && expected.test != present) {
    words_.add(expected.operand);
  }
}

void BatchPlan::add_command(Step step, const Command& command) {
  const CommandInfo& about = info(command.op);
  if (!about.accepts(command.args.size())) {
    // Redis words this error differently when it comes from a script.
    add_error(step, wrong_arity(about.name));
    return;
  }
  for (uint32_t times = command.relative_times; times != 0; times &= times - 1) {
    const size_t index = std::countr_zero(times);
    check_offset(command, index);
    add_step(Step::add_now, 1 + index);
  }
  if (command.args.size() <= piece_size) {
    add_call(step, command);
  } else if (step == Step::command) {
    add_in_pieces(command);
  } else {
    throw_too_long(command);
  }
}

void BatchPlan::add_call(Step step, const Command& command, Args more) {
  add_step(step, 1 + command.args.size() + more.size());
  words_.add(info(command.op).name);
  for (const std::string_view arg : command.args) words_.add(arg);
  for (const std::string_view arg : more) words_.add(arg);
}

void BatchPlan::add_error(Step step, std::string_view error) {
  add_step(Step::reject, 0);
  add_step(step, 1);
  words_.add(error);
}

void BatchPlan::add_in_pieces(const Command& command) {
  const std::optional<Cut> cut = cut_for(command);
  if (!cut) throw_too_long(command);
  const Command start{command.op, command.args.first(cut->fixed)};
  Args rest = command.args.subspan(cut->fixed);

  // Redis checks a whole command before it writes. A fault that a late piece would find is sent in
  // a short command instead, which fails in the same words.
  constexpr size_t short_size = 32;  // Keeps every argument that may be a relative time.
  if (rest.size() % cut->group != 0) {
    add_call(Step::command, start, rest.first(short_size + 1));
  } else if (command.op == Op::zadd && has_bad_score(rest)) {
    constexpr std::array<std::string_view, 2> bad_pair{"nan", ""};
    add_call(Step::command, {command.op, command.args.first(cut->fixed + short_size)}, bad_pair);
  } else {
    for (; rest.size() > piece_size; rest = rest.subspan(piece_size)) {
      add_call(cut->step, start, rest.first(piece_size));
    }
    add_call(Step::command, start, rest);
  }
}

}  // namespace tenure::redis
