#pragma once

#include "embedded/commands/call.h"
#include "embedded/values/members.h"

// What hashes, sets and sorted sets have in common.
namespace tenure::embedded {

inline Members members_at(const Call& call, Type type, size_t key = 0) {
  return {call.transaction, call.key(type, key), type};
}

// HDEL, SREM and ZREM.
void remove_members(const Call& call, Type type);
// HSCAN, SSCAN and ZSCAN.
void scan_members(const Call& call, Type type);
// HKEYS and SMEMBERS.
void list_members(const Call& call, Type type);

// As Redis 7.0 prints it: 17 significant digits.
void reply_score(const Call& call, double score, Reply::Form form = Reply::Form::real);

}  // namespace tenure::embedded
