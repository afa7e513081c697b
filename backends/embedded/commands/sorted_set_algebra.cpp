// ZUNION, ZINTER and ZDIFF, with the forms of them that store or count.

#include <cmath>

#include "embedded/commands/commands.h"
#include "embedded/commands/floats.h"
#include "embedded/commands/member_commands.h"
#include "embedded/word.h"

namespace tenure::embedded {
namespace {

double zero_if_nan(double number) { return std::isnan(number) ? 0 : number; }

// A sorted set, or a set whose scores are all 1.
struct Source {
  size_t size() const { return members.size(); }
  double score(std::string_view value) const {
    return weight * (value.empty() ? 1 : Word::read<double>(value));
  }

  Members members;
  double weight = 1;
};

class Algebra {
 public:
  explicit Algebra(const Call& call)
      : stores_(info(call.op).keys == CommandInfo::Keys::first_and_counted),
        subtracts_(call.op == Op::zdiff || call.op == Op::zdiffstore) {
    const size_t count_arg = stores_ ? 1 : 0;
    const int64_t count = call.integer(count_arg);
    if (count < 1) call.fail_naming("at least 1 input key is needed for");
    if (call.keys.size() == count_arg) fail(syntax_error);
    for (size_t key = count_arg; key < call.keys.size(); ++key) {
      const Type type = call.keys[key]->value.type == Type::set ? Type::set : Type::sorted_set;
      sources_.push_back({members_at(call, type, key)});
    }
    for (size_t i = call.keys.size() + 1; i < call.args.size(); ++i) i += take_option(call, i);
  }

  void run(const Call& call) const {
    const bool unites = call.op == Op::zunion || call.op == Op::zunionstore;
    Scored members;
    if (subtracts_) {
      members = subtract();
    } else {
      members = unites ? unite() : intersect();
    }
    if (call.op == Op::zintercard)
      return call.reply_count(std::min(members.size(), limit_ == 0 ? SIZE_MAX : limit_));
    std::ranges::sort(members, {},
                      [](const auto& member) { return std::pair(member.second, member.first); });
    if (stores_) return store_scored(call, std::move(members));
    reply_scored(call, members, with_scores_);
  }

 private:
  enum class Aggregate : uint8_t { sum, min, max };

  // Returns how many operands the option has.
  size_t take_option(const Call& call, size_t arg) {
    const size_t left = call.args.size() - arg - 1;
    const bool counts = call.op == Op::zintercard;
    const bool weighs = !counts && !subtracts_;
    if (weighs && left >= sources_.size() && call.is(arg, "weights")) {
      for (Source& source : sources_)
        source.weight = parse_score(call.args[++arg], "ERR weight value is not a float");
      return sources_.size();
    }
    if (weighs && left >= 1 && call.is(arg, "aggregate")) {
      aggregate_ = named_aggregate(call, arg + 1);
      return 1;
    }
    if (counts && left >= 1 && call.is(arg, "limit")) {
      limit_ = call.count(arg + 1, negative_limit);
      return 1;
    }
    if (counts || stores_ || !call.is(arg, "withscores")) fail(syntax_error);
    with_scores_ = true;
    return 0;
  }

  static Aggregate named_aggregate(const Call& call, size_t arg) {
    if (call.is(arg, "min")) return Aggregate::min;
    if (call.is(arg, "max")) return Aggregate::max;
    if (!call.is(arg, "sum")) fail(syntax_error);
    return Aggregate::sum;
  }

  double merge(double total, double score) const {
    if (aggregate_ == Aggregate::sum) return zero_if_nan(total + score);
    return aggregate_ == Aggregate::min ? std::min(total, score) : std::max(total, score);
  }

  // Redis adds scores in this order, which decides how a sum is rounded.
  std::vector<const Source*> smallest_first() const {
    std::vector<const Source*> order;
    order.reserve(sources_.size());
    for (const Source& source : sources_) order.push_back(&source);
    std::ranges::sort(order, {},
                      [](const Source* source) { return std::pair(source->size(), source); });
    return order;
  }

  Scored unite() const {
    absl::flat_hash_map<std::string_view, double> totals;
    for (const Source* source : smallest_first()) {
      source->members.for_each([&](std::string_view name, std::string_view value) {
        const double score = zero_if_nan(source->score(value));
        const auto [total, is_new] = totals.try_emplace(name, score);
        if (!is_new) total->second = merge(total->second, score);
      });
    }
    return {totals.begin(), totals.end()};
  }

  Scored intersect() const {
    const std::vector<const Source*> order = smallest_first();
    Scored members;
    order[0]->members.for_each([&](std::string_view name, std::string_view value) {
      double total = zero_if_nan(order[0]->score(value));
      for (const Source* source : std::span(order).subspan(1)) {
        const std::optional<std::string_view> other = source->members.find(name);
        if (!other) return;
        total = merge(total, source->score(*other));
      }
      members.emplace_back(name, total);
    });
    return members;
  }

  Scored subtract() const {
    absl::flat_hash_map<std::string_view, double> left;
    sources_[0].members.for_each([&](std::string_view name, std::string_view value) {
      left.emplace(name, sources_[0].score(value));
    });
    for (const Source& source : std::span(sources_).subspan(1)) {
      if (source.size() < left.size()) {
        source.members.for_each([&](std::string_view name, std::string_view) { left.erase(name); });
      } else {
        absl::erase_if(left,
                       [&](const auto& member) { return source.members.contains(member.first); });
      }
    }
    return {left.begin(), left.end()};
  }

  bool stores_;
  bool subtracts_;
  bool with_scores_ = false;
  Aggregate aggregate_ = Aggregate::sum;
  size_t limit_ = 0;
  std::vector<Source> sources_;
};

}  // namespace

void run_sorted_set_algebra(const Call& call) { Algebra(call).run(call); }

}  // namespace tenure::embedded
