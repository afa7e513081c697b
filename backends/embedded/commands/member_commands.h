#pragma once

#include "embedded/commands/call.h"
#include "embedded/values/members.h"

// What hashes, sets and sorted sets have in common.
namespace tenure::embedded {

inline Members members_at(const Call& call, Type type, size_t key = 0) {
  return {call.transaction, call.key(type, key), type};
}

inline Members sorted_set_at(const Call& call, size_t key = 0) {
  return members_at(call, Type::sorted_set, key);
}

using Names = std::vector<std::string_view>;

inline void add_names(const Members& members, Names& names) {
  members.for_each([&](std::string_view name, std::string_view) { names.push_back(name); });
}

// Keeps the names readable while the values that they came from change.
inline void detach(const Call& call, Names& names) {
  for (std::string_view& name : names) name = call.transaction.scratch().copy(name);
}

// HDEL, SREM and ZREM.
void remove_members(const Call& call, Type type);
// HSCAN, SSCAN and ZSCAN.
void scan_members(const Call& call, Type type);
// HKEYS and SMEMBERS.
void list_members(const Call& call, Type type);

// HRANDFIELD, SRANDMEMBER and ZRANDMEMBER.
void pick_at_random(const Call& call, Type type);
// SPOP.
void pop_at_random(const Call& call);

// Members of a sorted set, with their scores.
using Scored = std::vector<std::pair<std::string_view, double>>;

// The members as an array, with or without their scores. `form` is that of an array with scores.
void reply_scored(const Call& call, const Scored& members, bool with_scores,
                  Reply::Form form = Reply::Form::pairs);
// Makes them the sorted set at the call's first key, which they may come from, and replies with
// their number.
void store_scored(const Call& call, Scored members);

// As Redis 7.0 prints it: 17 significant digits.
void reply_score(const Call& call, double score, Reply::Form form = Reply::Form::real);

}  // namespace tenure::embedded
