#include <cmath>

#include "embedded/commands/commands.h"
#include "embedded/commands/floats.h"
#include "embedded/commands/member_commands.h"

namespace tenure::embedded {
namespace {

Members hash_at(const Call& call) { return members_at(call, Type::hash); }

void hmget(const Call& call) {
  const Members hash = hash_at(call);
  call.replies.add_array(call.args.size() - 1);
  for (const std::string_view field : call.args.subspan(1))
    call.reply_text_or_nil(hash.find(field));
}

void hset(const Call& call) {
  if (call.args.size() % 2 == 0) call.fail_arity();
  Members hash = hash_at(call);
  size_t added = 0;
  for (size_t i = 1; i < call.args.size(); i += 2) {
    if (hash.put(call.args[i], call.args[i + 1])) ++added;
  }
  if (call.op == Op::hmset) return call.reply_ok();
  call.reply_count(added);
}

void hsetnx(const Call& call) {
  Members hash = hash_at(call);
  call.reply_flag(!hash.contains(call.args[1]) && hash.put(call.args[1], call.args[2]));
}

void list_values(const Call& call) {
  const Members hash = hash_at(call);
  const bool with_fields = call.op == Op::hgetall;
  call.replies.add_array(hash.size() * (with_fields ? 2 : 1),
                         with_fields ? Reply::Form::map : Reply::Form::plain);
  hash.for_each([&](std::string_view field, std::string_view value) {
    if (with_fields) call.replies.add_text(field);
    call.replies.add_text(value);
  });
}

void hincrby(const Call& call) {
  const int64_t by = call.integer(2);
  Members hash = hash_at(call);
  const std::optional<int64_t> old = parse_integer(hash.find(call.args[1]).value_or("0"));
  if (!old) fail("ERR hash value is not an integer");
  const int64_t sum = checked_sum(*old, by);
  hash.put(call.args[1], call.text_of(sum));
  call.replies.add_integer(sum);
}

void hincrbyfloat(const Call& call) {
  const long double by = parse_long_double(call.args[2]);
  if (std::isinf(by)) fail("ERR value is NaN or Infinity");
  Members hash = hash_at(call);
  const long double old =
      parse_long_double(hash.find(call.args[1]).value_or("0"), "ERR hash value is not a float");
  const std::string_view sum = text_of_sum(call, old, by);
  hash.put(call.args[1], sum);
  call.replies.add_text(sum);
}

}  // namespace

void run_hash_command(const Call& call) {
  switch (call.op) {
    case Op::hget:
      return call.reply_text_or_nil(hash_at(call).find(call.args[1]));
    case Op::hmget:
      return hmget(call);
    case Op::hset:
    case Op::hmset:
      return hset(call);
    case Op::hsetnx:
      return hsetnx(call);
    case Op::hdel:
      return remove_members(call, Type::hash);
    case Op::hexists:
      return call.reply_flag(hash_at(call).contains(call.args[1]));
    case Op::hlen:
      return call.reply_count(hash_at(call).size());
    case Op::hkeys:
      return list_members(call, Type::hash);
    case Op::hgetall:
    case Op::hvals:
      return list_values(call);
    case Op::hincrby:
      return hincrby(call);
    case Op::hscan:
      return scan_members(call, Type::hash);
    case Op::hstrlen:
      return call.reply_count(hash_at(call).find(call.args[1]).value_or("").size());
    case Op::hincrbyfloat:
      return hincrbyfloat(call);
    case Op::hrandfield:
      return pick_at_random(call, Type::hash);
    default:
      fail("ERR unknown command");
  }
}

}  // namespace tenure::embedded
