#pragma once

#include <algorithm>

#include "store/command_generator.h"

// What Redis leaves open in a reply: order, chance, and the real time that has passed.
namespace tenure::test {

inline bool is_one_of(Op op, std::initializer_list<Op> ops) {
  return std::ranges::count(ops, op) != 0;
}

inline bool picks_at_random(Op op) {
  return is_one_of(op, {Op::spop, Op::srandmember, Op::hrandfield, Op::zrandmember});
}

inline bool tells_time(Op op) {
  return is_one_of(op, {Op::ttl, Op::pttl, Op::expiretime, Op::pexpiretime});
}

inline bool scans(Op op) { return is_one_of(op, {Op::hscan, Op::sscan, Op::zscan}); }

// Redis collates C strings, so any order will do among those that start with a zero byte.
inline bool collates(Op op) { return is_one_of(op, {Op::sort, Op::sort_ro}); }

// How many items belong together in a reply, or a scan's page, that has no order. Zero if it has.
inline size_t unordered_group(Op op) {
  if (is_one_of(op, {Op::hgetall, Op::hscan, Op::zscan})) return 2;
  return is_one_of(
             op, {Op::hkeys, Op::hvals, Op::smembers, Op::sscan, Op::sunion, Op::sinter, Op::sdiff})
             ? 1
             : 0;
}

// Joins the items, with each run of `group` kept together and the runs in order of their text.
inline std::string join_sorted(const std::vector<std::string>& items, size_t group) {
  std::vector<std::string> groups;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i % group == 0) groups.emplace_back();
    groups.back() += items[i] + " ";
  }
  std::ranges::sort(groups);
  std::string all = "unordered ";
  for (const std::string& text : groups) all += text;
  return all;
}

// Which of the generator's deadlines a command that tells the time has told.
inline std::string nearest_deadline(Op op, int64_t told, TimePoint start) {
  Millis time(told * (is_one_of(op, {Op::ttl, Op::expiretime}) ? 1000 : 1));
  if (is_one_of(op, {Op::expiretime, Op::pexpiretime})) time -= start.time_since_epoch();
  constexpr Millis spacing = CommandGenerator::deadline_spacing;
  return "deadline " + std::to_string((time + spacing / 2) / spacing);
}

}  // namespace tenure::test
