#pragma once

#include <tenure/export.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace tenure {

// The Redis commands that a Store runs. Each takes the arguments, and gives the RESP2 reply and
// error text, that it has in Redis 7.0.
// clang-format off
enum class Op : uint8_t {
  // Keys and expiry
  del, unlink, exists, type, rename, renamenx, expire, pexpire, expireat, pexpireat, persist, ttl,
  pttl, expiretime, pexpiretime,
  touch, copy, sort, sort_ro,
  // Strings
  get, set, setnx, getdel, getex, mget, mset, append, strlen, getrange, incr, decr, incrby, decrby,
  setex, psetex, getset, msetnx, setrange, substr, incrbyfloat, lcs,
  // Strings as bits
  setbit, getbit, bitcount, bitpos, bitop,
  // Hashes
  hget, hmget, hset, hsetnx, hdel, hexists, hlen, hgetall, hkeys, hvals, hincrby, hscan,
  hmset, hstrlen, hincrbyfloat, hrandfield,
  // Lists
  lpush, rpush, lpop, rpop, llen, lindex, lset, lrange, ltrim, lrem, linsert, lpos, lmove,
  rpoplpush, lmpop,
  lpushx, rpushx,
  // Sets
  sadd, srem, scard, sismember, smismember, smembers, spop, srandmember, smove, sscan, sunion,
  sinter, sdiff, sunionstore, sinterstore, sdiffstore,
  sintercard,
  // Sorted sets
  zadd, zrem, zcard, zscore, zincrby, zcount, zrank, zrange, zrangebyscore, zremrangebyscore,
  zpopmin, zpopmax, zscan, zmpop,
  zmscore, zrandmember, zrevrank, zlexcount, zrevrange, zrevrangebyscore, zrangebylex,
  zrevrangebylex, zrangestore, zremrangebyrank, zremrangebylex, zunion, zinter, zdiff, zintercard,
  zunionstore, zinterstore, zdiffstore,
};
// clang-format on

// One command. It borrows its arguments, which do not include the command's name.
struct Command {
  Op op;
  std::span<const std::string_view> args;
  // If bit i is set, args[i] is a number of milliseconds, to which the store adds the batch's
  // `now`.
  uint32_t relative_times = 0;
};

// What a Store has to know of a command in order to check, route and lock for it.
struct TENURE_API CommandInfo {
  enum class Effect : uint8_t {
    reads,
    writes,  // Allowed when memory is full.
    grows,
  };
  // Which arguments are keys.
  enum class Keys : uint8_t {
    first,
    first_two,
    all,
    every_other,
    all_but_first,
    counted,            // The first argument says how many keys follow it.
    first_and_counted,  // A key, then a count and that many keys.
    first_and_stored,   // A key, and the one after SORT's option STORE.
  };

  Op op;
  std::string_view name;  // In capitals.
  int arity;              // As in Redis: it counts the name, and -n means at least n.
  Effect effect;
  Keys keys;

  // Whether the command can have so many arguments, its name not counted.
  bool accepts(size_t args) const {
    const auto words = static_cast<int64_t>(args) + 1;
    return arity < 0 ? words >= -arity : words == arity;
  }
};

// Every command, indexed by Op.
TENURE_API extern const std::span<const CommandInfo> command_table;

inline const CommandInfo& info(Op op) { return command_table[static_cast<size_t>(op)]; }

namespace detail {
// The keys that a count or an option names. There are none if the count is wrong.
TENURE_API std::span<const std::string_view> movable_keys(const Command& command);
}  // namespace detail

// Calls visit(key) for each key that the command names.
template <class Visit>
void for_each_key(const Command& command, Visit&& visit) {
  using enum CommandInfo::Keys;
  const CommandInfo::Keys keys = info(command.op).keys;
  size_t end = command.args.size();
  if (keys >= counted) {
    if (keys != counted && end > 0) visit(command.args[0]);
    for (const std::string_view key : detail::movable_keys(command)) visit(key);
    return;
  }
  if (keys == first && end > 1) end = 1;
  if (keys == first_two && end > 2) end = 2;
  for (size_t i = keys == all_but_first ? 1 : 0; i < end; i += keys == every_other ? 2 : 1)
    visit(command.args[i]);
}

}  // namespace tenure
