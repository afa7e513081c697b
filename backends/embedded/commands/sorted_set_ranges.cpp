// The sorted set commands that count, read or remove a run of members. Each turns its bounds into
// ranks, whether they are indexes, scores or names, and then works on those ranks.

#include "embedded/commands/commands.h"
#include "embedded/commands/floats.h"
#include "embedded/commands/member_commands.h"

namespace tenure::embedded {
namespace {

// A bound is a cut in the order of members, and closes one side of a range.
enum class Side : uint8_t { lower, upper };

// Whether the members that equal the bound come before its cut.
bool lies_after_equals(std::string_view bound, Side side) {
  return bound.starts_with('(') == (side == Side::lower);
}

// A bound such as `1.5` or `(1.5`.
class ScoreCut {
 public:
  ScoreCut(std::string_view text, Side side) : after_equals_(lies_after_equals(text, side)) {
    const std::optional<double> score = read_double(text.substr(text.starts_with('(') ? 1 : 0));
    if (!score) fail("ERR min or max is not a float");
    score_ = *score;
  }

  // Whether the member comes before the cut.
  bool operator()(std::string_view /*member*/, double score) const {
    return after_equals_ ? score <= score_ : score < score_;
  }

 private:
  bool after_equals_;
  double score_ = 0;
};

// A bound such as `[a`, `(a`, `-` or `+`.
class NameCut {
 public:
  NameCut(std::string_view text, Side side)
      : after_equals_(lies_after_equals(text, side)), text_(text) {
    if (text != "-" && text != "+" && !text.starts_with('(') && !text.starts_with('[')) {
      fail("ERR min or max not valid string range item");
    }
  }

  bool operator()(std::string_view member, double /*score*/) const {
    if (text_ == "-" || text_ == "+") return text_ == "+";
    return after_equals_ ? member <= text_.substr(1) : member < text_.substr(1);
  }

 private:
  bool after_equals_;
  std::string_view text_;
};

// The bounds are checked before the key's type, as in Redis.
template <class Cut>
Range ranks_between(const Call& call, std::string_view min, std::string_view max, size_t key) {
  const Cut lower(min, Side::lower);
  const Cut upper(max, Side::upper);
  const Members set = sorted_set_at(call, key);
  const size_t first = set.count_while(lower);
  return {first, std::max(first, set.count_while(upper)) - first};
}

Range ranks_by_score(const Call& call) {
  return ranks_between<ScoreCut>(call, call.args[1], call.args[2], 0);
}

Range ranks_by_name(const Call& call) {
  return ranks_between<NameCut>(call, call.args[1], call.args[2], 0);
}

Range ranks_by_index(const Call& call) {
  const int64_t start = call.integer(1);
  const int64_t stop = call.integer(2);
  return Range::between(start, stop, sorted_set_at(call).size());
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
    const auto between = by == By::score ? ranks_between<ScoreCut> : ranks_between<NameCut>;
    return listing.within(between(call, min, max, key), limit);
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

void run_sorted_set_range(const Call& call) {
  switch (call.op) {
    case Op::zcount:
      return call.reply_count(ranks_by_score(call).count);
    case Op::zlexcount:
      return call.reply_count(ranks_by_name(call).count);
    case Op::zrange:
    case Op::zrangebyscore:
    case Op::zrangebylex:
    case Op::zrevrange:
    case Op::zrevrangebyscore:
    case Op::zrevrangebylex:
    case Op::zrangestore:
      return zrange(call);
    case Op::zremrangebyscore:
      return remove_ranks(call, ranks_by_score(call));
    case Op::zremrangebylex:
      return remove_ranks(call, ranks_by_name(call));
    case Op::zremrangebyrank:
      return remove_ranks(call, ranks_by_index(call));
    case Op::zpopmin:
    case Op::zpopmax:
      return pop(call);
    case Op::zmpop:
      return zmpop(call);
    default:
      fail("ERR unknown command");
  }
}

}  // namespace tenure::embedded
