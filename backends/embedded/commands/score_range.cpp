#include "embedded/commands/score_range.h"

#include "embedded/commands/floats.h"
#include "embedded/commands/member_commands.h"

namespace tenure::embedded {
namespace {

// A bound is a cut in the order of members. `upper` says which side of the range it closes.
class ScoreCut {
 public:
  ScoreCut(std::string_view text, bool upper) : after_equals_(text.starts_with('(') != upper) {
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

class NameCut {
 public:
  NameCut(std::string_view text, bool upper)
      : after_equals_(text.starts_with('(') != upper), text_(text) {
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

template <class Cut>
Range ranks_between(const Call& call, std::string_view min, std::string_view max, size_t key) {
  const Cut lower(min, false);
  const Cut upper(max, true);
  const Members set = members_at(call, Type::sorted_set, key);
  const size_t first = set.count_while(lower);
  return {first, std::max(first, set.count_while(upper)) - first};
}

}  // namespace

Range ranks_by_score(const Call& call, std::string_view min, std::string_view max, size_t key) {
  return ranks_between<ScoreCut>(call, min, max, key);
}

Range ranks_by_name(const Call& call, std::string_view min, std::string_view max, size_t key) {
  return ranks_between<NameCut>(call, min, max, key);
}

}  // namespace tenure::embedded
