#include <cmath>

#include "embedded/commands/commands.h"
#include "embedded/commands/floats.h"
#include "embedded/commands/member_commands.h"
#include "embedded/commands/score_range.h"
#include "embedded/word.h"

namespace tenure::embedded {
namespace {

Members sorted_set_at(const Call& call, size_t key = 0) {
  return members_at(call, Type::sorted_set, key);
}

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

Scored members_in(const Call& call, Range ranks, size_t key = 0) {
  Scored members;
  members.reserve(ranks.count);
  sorted_set_at(call, key).visit_ranks(
      ranks.first, ranks.count,
      [&](std::string_view member, double score) { members.emplace_back(member, score); });
  return members;
}

// How to read a run of ranks, and how to reply with it.
struct Listing {
  // The part of `ranks` that `part` covers when counted in this listing's direction.
  Range within(Range ranks, Range part) const {
    const size_t skipped = std::min(part.first, ranks.count);
    const size_t count = std::min(part.count, ranks.count - skipped);
    return {ranks.first + (reversed ? ranks.count - skipped - count : skipped), count};
  }

  void reply(const Call& call, Scored& members) const {
    if (reversed) std::ranges::reverse(members);
    reply_scored(call, members, with_scores, paired ? Reply::Form::pairs : Reply::Form::plain);
  }

  bool reversed = false;
  bool with_scores = false;
  bool paired = true;  // In RESP3.
};

struct RangeOptions {
  enum class By : uint8_t { rank, score, name };

  explicit RangeOptions(const Call& call) : key(call.op == Op::zrangestore ? 1 : 0) {
    const Op op = call.op;
    if (op == Op::zrangebyscore || op == Op::zrevrangebyscore) by = By::score;
    if (op == Op::zrangebylex || op == Op::zrevrangebylex) by = By::name;
    listing.reversed =
        op == Op::zrevrange || op == Op::zrevrangebyscore || op == Op::zrevrangebylex;
    // The other commands say in their names what these two take as options.
    const bool general = op == Op::zrange || op == Op::zrangestore;
    for (size_t i = key + 3; i < call.args.size(); ++i) {
      if (op != Op::zrangestore && call.is(i, "withscores")) {
        listing.with_scores = true;
      } else if (call.is(i, "limit") && i + 2 < call.args.size()) {
        // As unsigned numbers, a negative offset skips all and a negative count takes all.
        limit.first = static_cast<size_t>(call.integer(++i));
        limit.count = static_cast<size_t>(call.integer(++i));
      } else if (general && !listing.reversed && call.is(i, "rev")) {
        listing.reversed = true;
      } else if (general && by == By::rank && call.is(i, "byscore")) {
        by = By::score;
      } else if (general && by == By::rank && call.is(i, "bylex")) {
        by = By::name;
      } else {
        fail(syntax_error);
      }
    }
    check();
  }

  void check() const {
    if (by == By::rank && limit.count != SIZE_MAX) {
      fail("ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
    }
    if (by == By::name && listing.with_scores) {
      fail("ERR syntax error, WITHSCORES not supported in combination with BYLEX");
    }
  }

  Range ranks(const Call& call) const {
    if (by == By::rank) {
      const int64_t start = call.integer(key + 1);
      const int64_t stop = call.integer(key + 2);
      const size_t size = sorted_set_at(call, key).size();
      return listing.within({0, size}, Range::between(start, stop, size));
    }
    const std::string_view min = call.args[key + (listing.reversed ? 2 : 1)];
    const std::string_view max = call.args[key + (listing.reversed ? 1 : 2)];
    return listing.within((by == By::score ? ranks_by_score : ranks_by_name)(call, min, max, key),
                          limit);
  }

  size_t key;  // The index of the source, among both keys and arguments.
  By by = By::rank;
  Listing listing;
  Range limit{0, SIZE_MAX};
};

void zrange(const Call& call) {
  const RangeOptions options(call);
  Scored members = members_in(call, options.ranks(call), options.key);
  if (call.op == Op::zrangestore) return store_scored(call, std::move(members));
  options.listing.reply(call, members);
}

void erase_all(const Call& call, Scored& members, size_t key = 0) {
  // A small set's names move as it shrinks.
  for (auto& [member, score] : members) member = call.transaction.scratch().copy(member);
  Members set = sorted_set_at(call, key);
  for (const auto& [member, score] : members) set.erase(member);
}

Range ranks_by_index(const Call& call) {
  const int64_t start = call.integer(1);
  const int64_t stop = call.integer(2);
  return Range::between(start, stop, sorted_set_at(call).size());
}

void remove_ranks(const Call& call, Range ranks) {
  Scored members = members_in(call, ranks);
  erase_all(call, members);
  call.reply_count(members.size());
}

void pop(const Call& call) {
  const size_t count = call.optional_count().value_or(1);
  const Listing listing{
      .reversed = call.op == Op::zpopmax, .with_scores = true, .paired = call.args.size() == 2};
  Scored members = members_in(call, listing.within({0, sorted_set_at(call).size()}, {0, count}));
  erase_all(call, members);
  listing.reply(call, members);
}

void zmpop(const Call& call) {
  const MultiPop options(call, "min", "max");
  const std::optional<size_t> key = MultiPop::choose_key(call, Type::sorted_set);
  if (!key) return;
  const Listing listing{.reversed = options.from_back};
  const Range all{0, sorted_set_at(call, *key).size()};
  Scored members = members_in(call, listing.within(all, {0, options.count}), *key);
  erase_all(call, members, *key);
  if (listing.reversed) std::ranges::reverse(members);
  call.replies.add_array(members.size());
  for (const auto& [member, score] : members) {
    call.replies.add_array(2);
    call.replies.add_text(member);
    reply_score(call, score);
  }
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
    case Op::zcount:
      return call.reply_count(ranks_by_score(call, call.args[1], call.args[2]).count);
    case Op::zlexcount:
      return call.reply_count(ranks_by_name(call, call.args[1], call.args[2]).count);
    case Op::zrank:
    case Op::zrevrank:
      return zrank(call);
    case Op::zrange:
    case Op::zrangebyscore:
    case Op::zrangebylex:
    case Op::zrevrange:
    case Op::zrevrangebyscore:
    case Op::zrevrangebylex:
    case Op::zrangestore:
      return zrange(call);
    case Op::zremrangebyscore:
      return remove_ranks(call, ranks_by_score(call, call.args[1], call.args[2]));
    case Op::zremrangebylex:
      return remove_ranks(call, ranks_by_name(call, call.args[1], call.args[2]));
    case Op::zremrangebyrank:
      return remove_ranks(call, ranks_by_index(call));
    case Op::zpopmin:
    case Op::zpopmax:
      return pop(call);
    case Op::zscan:
      return scan_members(call, Type::sorted_set);
    case Op::zmpop:
      return zmpop(call);
    case Op::zmscore:
      return zmscore(call);
    case Op::zrandmember:
      return pick_at_random(call, Type::sorted_set);
    default:
      return run_sorted_set_algebra(call);
  }
}

}  // namespace tenure::embedded
