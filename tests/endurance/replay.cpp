#include "replay.h"

#include "reports.h"

namespace tenure::test {
namespace {

std::string shown(const Map& state, const Value& name) {
  constexpr size_t longest = 600;
  return state.contains(name) ? to_json(state.at(name)).substr(0, longest) : "nothing";
}

std::string differences(const Map& found, const Map& expected) {
  ValueSet names;
  for (const auto& [name, value] : found) names.insert(name);
  for (const auto& [name, value] : expected) names.insert(name);
  std::string text;
  for (const Value& name : names) {
    if (found.contains(name) && expected.contains(name) && found.at(name) == expected.at(name)) {
      continue;
    }
    text += "\n" + to_json(name) + " is " + shown(found, name) + ", not " + shown(expected, name);
  }
  return text;
}

}  // namespace

Replay::Replay(const std::string& name, uint32_t seed)
    : ns_(Domain::open(Store::open("memory:", {.clock = clock_}), "shop").ensure_namespace(name)),
      seed_(seed),
      script_(ns_, seed, [clock = clock_] { clock->advance(Script::moment); }) {}

std::vector<std::string> Replay::arguments() const {
  return {name(), std::to_string(seed_), std::to_string(next_)};
}

testing::AssertionResult Replay::once_held(const Domain& copy, size_t least) {
  const Map found = state_of(copy.get_namespace(name()));
  for (;; ++next_) {
    const auto taken = static_cast<size_t>(next_ - first_);
    if (taken >= least && state_of(ns_) == found) return testing::AssertionSuccess();
    if (taken > outcomes_.size()) break;
    const char outcome = script_.take_step(next_) ? report::written : report::refused;
    if (taken < outcomes_.size() && outcome != outcomes_[taken]) {
      return testing::AssertionFailure() << name() << ": step " << next_ << " had another outcome";
    }
  }
  return testing::AssertionFailure()
         << name() << " is as after none of " << first_ + least << " to " << next_ << " steps"
         << differences(found, state_of(ns_));
}

testing::AssertionResult Replay::is_held_by(const Domain& domain) {
  testing::AssertionResult result = once_held(domain, outcomes_.size());
  first_ = next_;
  outcomes_.clear();
  return result;
}

}  // namespace tenure::test
