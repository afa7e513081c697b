#include <tenure/command.h>

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace tenure {
namespace {

using enum CommandInfo::Effect;
using enum CommandInfo::Keys;

constexpr auto table = std::to_array<CommandInfo>({
    {Op::del, "DEL", -2, writes, all},
    {Op::unlink, "UNLINK", -2, writes, all},
    {Op::exists, "EXISTS", -2, reads, all},
    {Op::type, "TYPE", 2, reads, first},
    {Op::rename, "RENAME", 3, writes, first_two},
    {Op::renamenx, "RENAMENX", 3, writes, first_two},
    {Op::expire, "EXPIRE", -3, writes, first},
    {Op::pexpire, "PEXPIRE", -3, writes, first},
    {Op::expireat, "EXPIREAT", -3, writes, first},
    {Op::pexpireat, "PEXPIREAT", -3, writes, first},
    {Op::persist, "PERSIST", 2, writes, first},
    {Op::ttl, "TTL", 2, reads, first},
    {Op::pttl, "PTTL", 2, reads, first},
    {Op::expiretime, "EXPIRETIME", 2, reads, first},
    {Op::pexpiretime, "PEXPIRETIME", 2, reads, first},
    {Op::touch, "TOUCH", -2, reads, all},
    {Op::copy, "COPY", -3, grows, first_two},
    {Op::sort, "SORT", -2, grows, first_and_stored},
    {Op::sort_ro, "SORT_RO", -2, reads, first},
    {Op::get, "GET", 2, reads, first},
    {Op::set, "SET", -3, grows, first},
    {Op::setnx, "SETNX", 3, grows, first},
    {Op::getdel, "GETDEL", 2, writes, first},
    {Op::getex, "GETEX", -2, writes, first},
    {Op::mget, "MGET", -2, reads, all},
    {Op::mset, "MSET", -3, grows, every_other},
    {Op::append, "APPEND", 3, grows, first},
    {Op::strlen, "STRLEN", 2, reads, first},
    {Op::getrange, "GETRANGE", 4, reads, first},
    {Op::incr, "INCR", 2, grows, first},
    {Op::decr, "DECR", 2, grows, first},
    {Op::incrby, "INCRBY", 3, grows, first},
    {Op::decrby, "DECRBY", 3, grows, first},
    {Op::setex, "SETEX", 4, grows, first},
    {Op::psetex, "PSETEX", 4, grows, first},
    {Op::getset, "GETSET", 3, grows, first},
    {Op::msetnx, "MSETNX", -3, grows, every_other},
    {Op::setrange, "SETRANGE", 4, grows, first},
    {Op::substr, "SUBSTR", 4, reads, first},
    {Op::incrbyfloat, "INCRBYFLOAT", 3, grows, first},
    {Op::lcs, "LCS", -3, reads, first_two},
    {Op::setbit, "SETBIT", 4, grows, first},
    {Op::getbit, "GETBIT", 3, reads, first},
    {Op::bitcount, "BITCOUNT", -2, reads, first},
    {Op::bitpos, "BITPOS", -3, reads, first},
    {Op::bitop, "BITOP", -4, grows, all_but_first},
    {Op::hget, "HGET", 3, reads, first},
    {Op::hmget, "HMGET", -3, reads, first},
    {Op::hset, "HSET", -4, grows, first},
    {Op::hsetnx, "HSETNX", 4, grows, first},
    {Op::hdel, "HDEL", -3, writes, first},
    {Op::hexists, "HEXISTS", 3, reads, first},
    {Op::hlen, "HLEN", 2, reads, first},
    {Op::hgetall, "HGETALL", 2, reads, first},
    {Op::hkeys, "HKEYS", 2, reads, first},
    {Op::hvals, "HVALS", 2, reads, first},
    {Op::hincrby, "HINCRBY", 4, grows, first},
    {Op::hscan, "HSCAN", -3, reads, first},
    {Op::hmset, "HMSET", -4, grows, first},
    {Op::hstrlen, "HSTRLEN", 3, reads, first},
    {Op::hincrbyfloat, "HINCRBYFLOAT", 4, grows, first},
    {Op::hrandfield, "HRANDFIELD", -2, reads, first},
    {Op::lpush, "LPUSH", -3, grows, first},
    {Op::rpush, "RPUSH", -3, grows, first},
    {Op::lpop, "LPOP", -2, writes, first},
    {Op::rpop, "RPOP", -2, writes, first},
    {Op::llen, "LLEN", 2, reads, first},
    {Op::lindex, "LINDEX", 3, reads, first},
    {Op::lset, "LSET", 4, grows, first},
    {Op::lrange, "LRANGE", 4, reads, first},
    {Op::ltrim, "LTRIM", 4, writes, first},
    {Op::lrem, "LREM", 4, writes, first},
    {Op::linsert, "LINSERT", 5, grows, first},
    {Op::lpos, "LPOS", -3, reads, first},
    {Op::lmove, "LMOVE", 5, grows, first_two},
    {Op::rpoplpush, "RPOPLPUSH", 3, grows, first_two},
    {Op::lmpop, "LMPOP", -4, writes, counted},
    {Op::lpushx, "LPUSHX", -3, grows, first},
    {Op::rpushx, "RPUSHX", -3, grows, first},
    {Op::sadd, "SADD", -3, grows, first},
    {Op::srem, "SREM", -3, writes, first},
    {Op::scard, "SCARD", 2, reads, first},
    {Op::sismember, "SISMEMBER", 3, reads, first},
    {Op::smismember, "SMISMEMBER", -3, reads, first},
    {Op::smembers, "SMEMBERS", 2, reads, first},
    {Op::spop, "SPOP", -2, writes, first},
    {Op::srandmember, "SRANDMEMBER", -2, reads, first},
    {Op::smove, "SMOVE", 4, writes, first_two},
    {Op::sscan, "SSCAN", -3, reads, first},
    {Op::sunion, "SUNION", -2, reads, all},
    {Op::sinter, "SINTER", -2, reads, all},
    {Op::sdiff, "SDIFF", -2, reads, all},
    {Op::sunionstore, "SUNIONSTORE", -3, grows, all},
    {Op::sinterstore, "SINTERSTORE", -3, grows, all},
    {Op::sdiffstore, "SDIFFSTORE", -3, grows, all},
    {Op::sintercard, "SINTERCARD", -3, reads, counted},
    {Op::zadd, "ZADD", -4, grows, first},
    {Op::zrem, "ZREM", -3, writes, first},
    {Op::zcard, "ZCARD", 2, reads, first},
    {Op::zscore, "ZSCORE", 3, reads, first},
    {Op::zincrby, "ZINCRBY", 4, grows, first},
    {Op::zcount, "ZCOUNT", 4, reads, first},
    {Op::zrank, "ZRANK", 3, reads, first},
    {Op::zrange, "ZRANGE", -4, reads, first},
    {Op::zrangebyscore, "ZRANGEBYSCORE", -4, reads, first},
    {Op::zremrangebyscore, "ZREMRANGEBYSCORE", 4, writes, first},
    {Op::zpopmin, "ZPOPMIN", -2, writes, first},
    {Op::zpopmax, "ZPOPMAX", -2, writes, first},
    {Op::zscan, "ZSCAN", -3, reads, first},
    {Op::zmpop, "ZMPOP", -4, writes, counted},
    {Op::zmscore, "ZMSCORE", -3, reads, first},
    {Op::zrandmember, "ZRANDMEMBER", -2, reads, first},
    {Op::zrevrank, "ZREVRANK", 3, reads, first},
    {Op::zlexcount, "ZLEXCOUNT", 4, reads, first},
    {Op::zrevrange, "ZREVRANGE", -4, reads, first},
    {Op::zrevrangebyscore, "ZREVRANGEBYSCORE", -4, reads, first},
    {Op::zrangebylex, "ZRANGEBYLEX", -4, reads, first},
    {Op::zrevrangebylex, "ZREVRANGEBYLEX", -4, reads, first},
    {Op::zrangestore, "ZRANGESTORE", -5, grows, first_two},
    {Op::zremrangebyrank, "ZREMRANGEBYRANK", 4, writes, first},
    {Op::zremrangebylex, "ZREMRANGEBYLEX", 4, writes, first},
    {Op::zunion, "ZUNION", -3, reads, counted},
    {Op::zinter, "ZINTER", -3, reads, counted},
    {Op::zdiff, "ZDIFF", -3, reads, counted},
    {Op::zintercard, "ZINTERCARD", -3, reads, counted},
    {Op::zunionstore, "ZUNIONSTORE", -4, grows, first_and_counted},
    {Op::zinterstore, "ZINTERSTORE", -4, grows, first_and_counted},
    {Op::zdiffstore, "ZDIFFSTORE", -4, grows, first_and_counted},
});

constexpr bool is_indexed_by_op() {
  for (size_t i = 0; i < table.size(); ++i) {
    if (static_cast<size_t>(table[i].op) != i) return false;
  }
  return true;
}
static_assert(is_indexed_by_op());

using Args = std::span<const std::string_view>;

Args counted_keys(Args args) {
  if (args.empty()) return {};
  size_t count = 0;
  std::from_chars(args[0].data(), args[0].data() + args[0].size(), count);
  return count < args.size() ? args.subspan(1, count) : Args();
}

// The key that SORT stores to, if any. The last STORE counts, and another option's operand is never
// one.
Args stored_key(Args options) {
  Args key;
  for (size_t i = 0; i + 1 < options.size(); ++i) {
    const auto is = [&](std::string_view word) {
      return std::ranges::equal(options[i], word,
                                [](char a, char b) { return absl::ascii_tolower(a) == b; });
    };
    if (is("store")) {
      key = options.subspan(++i, 1);
    } else if (is("by") || is("get")) {
      ++i;
    }
  }
  return key;
}

}  // namespace

Args detail::movable_keys(const Command& command) {
  const CommandInfo::Keys keys = info(command.op).keys;
  if (keys == counted || command.args.empty()) return counted_keys(command.args);
  const Args rest = command.args.subspan(1);
  return keys == first_and_counted ? counted_keys(rest) : stored_key(rest);
}

constinit const std::span<const CommandInfo> command_table = table;

}  // namespace tenure
