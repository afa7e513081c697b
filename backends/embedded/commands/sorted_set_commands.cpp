// The sorted set commands that name their members.

#include <cmath>

#include "embedded/commands/commands.h"
#include "embedded/commands/floats.h"
#include "embedded/commands/member_commands.h"
#include "embedded/word.h"

namespace tenure::embedded {
namespace {

std::optional<double> score_of(const Members& set, std::string_view member) {
  const std::optional<std::string_view> bytes = set.find(member);
  return bytes ? std::optional(Word::read<double>(*bytes)) : std::nullopt;
}

void reply_score_or_nil(const Call& call, std::optional<double> score) {
  if (score) {
    reply_score(call, *score);
  } else {
    call.replies.add_nil();
  }
}

struct AddOptions {
  explicit AddOptions(const Call& call) : incr(call.op == Op::zincrby) {
    while (first_pair < call.args.size() && take(call)) ++first_pair;
    const size_t left = call.args.size() - first_pair;
    if (left == 0 || left % 2 != 0) fail(syntax_error);
    if (nx && xx) fail("ERR XX and NX options at the same time are not compatible");
    if ((gt && lt) || (nx && (gt || lt))) {
      fail("ERR GT, LT, and/or NX options at the same time are not compatible");
    }
    if (incr && left > 2) fail("ERR INCR option supports a single increment-element pair");
  }

  bool take(const Call& call) {
    const auto flag = [&](std::string_view word, bool& given) {
      const bool matches = call.is(first_pair, word);
      given = given || matches;
      return matches;
    };
    return flag("nx", nx) || flag("xx", xx) || flag("gt", gt) || flag("lt", lt) || flag("ch", ch) ||
           flag("incr", incr);
  }

  // The member's new score, unless the options leave it alone.
  std::optional<double> apply(std::optional<double> old, double score) const {
    if (old ? nx : xx) return std::nullopt;
    if (!old) return score;
    if (incr) score += *old;
    if (std::isnan(score)) fail("ERR resulting score is not a number (NaN)");
    if ((gt && score <= *old) || (lt && score >= *old)) return std::nullopt;
    return score;
  }

  bool nx = false;
  bool xx = false;
  bool gt = false;
  bool lt = false;
  bool ch = false;
  bool incr;
  size_t first_pair = 1;
};

void zadd(const Call& call) {
  const AddOptions options(call);
  absl::InlinedVector<std::pair<std::string_view, double>, 4> pairs;
  for (size_t i = options.first_pair; i < call.args.size(); i += 2) {
    pairs.emplace_back(call.args[i + 1], parse_score(call.args[i]));
  }
  Members set = sorted_set_at(call);
  size_t counted = 0;
  std::optional<double> score;
  for (const auto& [member, given] : pairs) {
    const std::optional<double> old = score_of(set, member);
    score = options.apply(old, given);
    if (!score || score == old) continue;
    set.put(member, Word(*score + 0.0).text());  // The sum turns -0 into 0.
    if (!old || options.ch) ++counted;
  }
  if (options.incr) {
    reply_score_or_nil(call, score);
  } else {
    call.reply_count(counted);
  }
}

void zmscore(const Call& call) {
  const Members set = sorted_set_at(call);
  call.replies.add_array(call.args.size() - 1);
  for (const std::string_view member : call.args.subspan(1))
    reply_score_or_nil(call, score_of(set, member));
}

void zrank(const Call& call) {
  const Members set = sorted_set_at(call);
  const std::optional<double> own = score_of(set, call.args[1]);
  if (!own) {
    call.replies.add_nil();
    return;
  }
  const std::pair key(*own, call.args[1]);
  const size_t rank = set.count_while(
      [&](std::string_view member, double score) { return std::pair(score, member) < key; });
  call.reply_count(call.op == Op::zrank ? rank : set.size() - 1 - rank);
}

}  // namespace

void run_sorted_set_command(const Call& call) {
  switch (call.op) {
    case Op::zadd:
    case Op::zincrby:
      return zadd(call);
    case Op::zrem:
      return remove_members(call, Type::sorted_set);
    case Op::zcard:
      return call.reply_count(sorted_set_at(call).size());
    case Op::zscore:
      return reply_score_or_nil(call, score_of(sorted_set_at(call), call.args[1]));
    case Op::zrank:
    case Op::zrevrank:
      return zrank(call);
    case Op::zscan:
      return scan_members(call, Type::sorted_set);
    case Op::zmscore:
      return zmscore(call);
    case Op::zrandmember:
      return pick_at_random(call, Type::sorted_set);
    case Op::zunion:
    case Op::zinter:
    case Op::zdiff:
    case Op::zintercard:
    case Op::zunionstore:
    case Op::zinterstore:
    case Op::zdiffstore:
      return run_sorted_set_algebra(call);
    default:
      return run_sorted_set_range(call);
  }
}

}  // namespace tenure::embedded
