#include <random>

#include "embedded/commands/member_commands.h"
#include "embedded/word.h"

namespace tenure::embedded {
namespace {

std::mt19937_64& generator() {
  thread_local std::mt19937_64 generator(random_seed());
  return generator;
}

// Up to `count` different members.
Names sample(const Members& members, size_t count) {
  // For a large share of them, picking would keep finding the same ones.
  if (count >= members.size() / 4) {
    Names names;
    add_names(members, names);
    std::ranges::shuffle(names, generator());
    names.resize(std::min(count, names.size()));
    return names;
  }
  absl::flat_hash_set<std::string_view> picked;
  while (picked.size() < count) picked.insert(members.pick(generator()()));
  return {picked.begin(), picked.end()};
}

// Exactly `count` members, of which there must be some.
Names sample_with_repeats(const Members& members, size_t count, bool with_values) {
  check_repetition(count, 0);
  Names names(count);
  size_t bytes = 0;
  for (std::string_view& name : names) {
    name = members.pick(generator()());
    bytes += name.size() + (with_values ? members.find(name).value_or("").size() : 0);
    check_repetition(count, bytes);
  }
  return names;
}

std::optional<std::string_view> pick_one(const Call& call, Type type) {
  const Members members = members_at(call, type);
  return call.keys[0]->exists() ? std::optional(members.pick(generator()())) : std::nullopt;
}

struct PickOptions {
  PickOptions(const Call& call, Type type) : with_values(call.args.size() > 2) {
    if (type == Type::set && with_values) fail(syntax_error);
    count = call.integer(1);
    if (count == INT64_MIN) {
      fail(
          "ERR value is out of range, value must between -9223372036854775807 and "
          "9223372036854775807");
    }
    if (!with_values) return;
    if (call.args.size() > 3 || !call.is(2, type == Type::hash ? "withvalues" : "withscores"))
      fail(syntax_error);
    if (std::abs(count) > INT64_MAX / 2) fail(out_of_range);
  }

  int64_t count = 0;  // If negative, members may repeat.
  bool with_values;
};

}  // namespace

void pick_at_random(const Call& call, Type type) {
  if (call.args.size() == 1) return call.reply_text_or_nil(pick_one(call, type));
  const PickOptions options(call, type);
  const Members members = members_at(call, type);
  const auto count = static_cast<size_t>(std::abs(options.count));
  const Names names = options.count < 0 && call.keys[0]->exists()
                          ? sample_with_repeats(members, count, options.with_values)
                          : sample(members, count);
  if (!options.with_values) return call.reply_texts(names);
  call.replies.add_array(2 * names.size(), Reply::Form::pairs);
  for (const std::string_view name : names) {
    call.replies.add_text(name);
    const std::string_view value = members.find(name).value_or("");
    if (type == Type::hash) {
      call.replies.add_text(value);
    } else {
      reply_score(call, Word::read<double>(value));
    }
  }
}

void pop_at_random(const Call& call) {
  const std::optional<size_t> count = call.optional_count();
  Members set = members_at(call, Type::set);
  if (!count) {
    const std::optional<std::string_view> member = pick_one(call, Type::set);
    call.reply_text_or_nil(member);
    if (member) set.erase(*member);
    return;
  }
  Names names = sample(set, *count);
  call.reply_texts(names, Reply::Form::set);
  detach(call, names);
  for (const std::string_view name : names) set.erase(name);
}

}  // namespace tenure::embedded
