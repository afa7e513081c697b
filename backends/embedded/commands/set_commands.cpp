#include <random>

#include "embedded/commands/commands.h"
#include "embedded/commands/member_commands.h"

namespace tenure::embedded {
namespace {

using Names = std::vector<std::string_view>;

// SRANDMEMBER with a negative count repeats members, so nothing else bounds its reply.
constexpr int64_t most_repeated_picks = 20'000'000;

Members set_at(const Call& call, size_t key = 0) { return members_at(call, Type::set, key); }

std::mt19937_64& generator() {
  thread_local std::mt19937_64 generator(random_seed());
  return generator;
}

void add_names(const Members& set, Names& names) {
  set.for_each([&](std::string_view name, std::string_view) { names.push_back(name); });
}

// Up to `count` different members.
Names sample(const Members& set, size_t count) {
  Names names;
  if (count >= set.size() / 4) {
    add_names(set, names);
    std::ranges::shuffle(names, generator());
    names.resize(std::min(count, names.size()));
    return names;
  }
  absl::flat_hash_set<std::string_view> picked;
  while (picked.size() < count) picked.insert(set.pick(generator()()));
  return {picked.begin(), picked.end()};
}

// Keeps the names readable while the sets that they came from change.
void detach(const Call& call, Names& names) {
  for (std::string_view& name : names) name = call.transaction.scratch().copy(name);
}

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

std::optional<std::string_view> pick_one(const Call& call) {
  const Members set = set_at(call);
  return call.keys[0]->exists() ? std::optional(set.pick(generator()())) : std::nullopt;
}

void spop(const Call& call) {
  const std::optional<size_t> count = call.optional_count();
  Members set = set_at(call);
  if (!count) {
    const std::optional<std::string_view> member = pick_one(call);
    call.reply_text_or_nil(member);
    if (member) set.erase(*member);
    return;
  }
  Names names = sample(set, *count);
  call.reply_texts(names, Reply::Form::set);
  detach(call, names);
  for (const std::string_view name : names) set.erase(name);
}

void srandmember(const Call& call) {
  if (call.args.size() > 2) fail(syntax_error);
  if (call.args.size() == 1) {
    call.reply_text_or_nil(pick_one(call));
    return;
  }
  const int64_t count = call.integer(1);
  if (count == INT64_MIN) {
    fail(
        "ERR value is out of range, value must between -9223372036854775807 and "
        "9223372036854775807");
  }
  const Members set = set_at(call);
  if (count >= 0 || !call.keys[0]->exists()) {
    call.reply_texts(sample(set, static_cast<size_t>(count)));
    return;
  }
  if (-count > most_repeated_picks) fail("ERR value is out of range");
  call.replies.add_array(static_cast<size_t>(-count));
  for (int64_t i = count; i < 0; ++i) call.replies.add_text(set.pick(generator()()));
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
      return spop(call);
    case Op::srandmember:
      return srandmember(call);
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
    default:
      fail("ERR unknown command");
  }
}

}  // namespace tenure::embedded
