#include "embedded/commands/commands.h"
#include "embedded/commands/member_commands.h"

namespace tenure::embedded {
namespace {

Members set_at(const Call& call, size_t key = 0) { return members_at(call, Type::set, key); }

void sadd(const Call& call) {
  Members set = set_at(call);
  size_t added = 0;
  for (const std::string_view member : call.args.subspan(1)) added += set.put(member) ? 1 : 0;
  call.reply_count(added);
}

void smismember(const Call& call) {
  const Members set = set_at(call);
  call.replies.add_array(call.args.size() - 1);
  for (const std::string_view member : call.args.subspan(1)) call.reply_flag(set.contains(member));
}

void smove(const Call& call) {
  if (!call.keys[0]->exists()) {
    call.reply_flag(false);
    return;
  }
  Members source = set_at(call);
  Members target = set_at(call, 1);
  const bool present = source.contains(call.args[2]);
  if (present && call.keys[0] != call.keys[1]) {
    source.erase(call.args[2]);
    target.put(call.args[2]);
  }
  call.reply_flag(present);
}

using Algebra = Names (*)(std::span<const Members> sets);

Names unite(std::span<const Members> sets) {
  Names names;
  for (const Members& set : sets) add_names(set, names);
  absl::flat_hash_set<std::string_view> seen;
  std::erase_if(names, [&](std::string_view name) { return !seen.insert(name).second; });
  return names;
}

Names intersect(std::span<const Members> sets) {
  Names names;
  add_names(*std::ranges::min_element(sets, {}, &Members::size), names);
  for (const Members& set : sets) {
    std::erase_if(names, [&](std::string_view name) { return !set.contains(name); });
  }
  return names;
}

Names subtract(std::span<const Members> sets) {
  Names all;
  add_names(sets[0], all);
  absl::flat_hash_set<std::string_view> names(all.begin(), all.end());
  for (const Members& set : sets.subspan(1)) {
    if (set.size() < names.size()) {
      set.for_each([&](std::string_view name, std::string_view) { names.erase(name); });
    } else {
      absl::erase_if(names, [&](std::string_view name) { return set.contains(name); });
    }
  }
  return {names.begin(), names.end()};
}

Names combine(const Call& call, size_t first_key, Algebra algebra) {
  std::vector<Members> sets;
  for (size_t key = first_key; key < call.keys.size(); ++key) sets.push_back(set_at(call, key));
  return algebra(sets);
}

void store(const Call& call, Algebra algebra) {
  Names names = combine(call, 1, algebra);
  detach(call, names);
  call.transaction.clear(*call.keys[0]);
  Members target = set_at(call);
  for (const std::string_view name : names) target.put(name);
  call.reply_count(names.size());
}

void sintercard(const Call& call) {
  const size_t keys = call.positive(0, bad_key_count);
  if (keys >= call.args.size()) fail("ERR Number of keys can't be greater than number of args");
  size_t limit = 0;
  for (size_t i = keys + 1; i < call.args.size(); i += 2) {
    if (!call.is(i, "limit") || i + 1 == call.args.size()) fail(syntax_error);
    limit = call.count(i + 1, negative_limit);
  }
  call.reply_count(std::min(combine(call, 0, intersect).size(), limit == 0 ? SIZE_MAX : limit));
}

}  // namespace

void run_set_command(const Call& call) {
  switch (call.op) {
    case Op::sadd:
      return sadd(call);
    case Op::srem:
      return remove_members(call, Type::set);
    case Op::scard:
      return call.reply_count(set_at(call).size());
    case Op::sismember:
      return call.reply_flag(set_at(call).contains(call.args[1]));
    case Op::smismember:
      return smismember(call);
    case Op::smembers:
      return list_members(call, Type::set);
    case Op::spop:
      return pop_at_random(call);
    case Op::srandmember:
      return pick_at_random(call, Type::set);
    case Op::smove:
      return smove(call);
    case Op::sscan:
      return scan_members(call, Type::set);
    case Op::sunion:
      return call.reply_texts(combine(call, 0, unite), Reply::Form::set);
    case Op::sinter:
      return call.reply_texts(combine(call, 0, intersect), Reply::Form::set);
    case Op::sdiff:
      return call.reply_texts(combine(call, 0, subtract), Reply::Form::set);
    case Op::sunionstore:
      return store(call, unite);
    case Op::sinterstore:
      return store(call, intersect);
    case Op::sdiffstore:
      return store(call, subtract);
    case Op::sintercard:
      return sintercard(call);
    default:
      fail("ERR unknown command");
  }
}

}  // namespace tenure::embedded
