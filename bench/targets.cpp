#include "targets.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cmath>
#include <optional>

namespace tenure::bench {
namespace {

std::vector<Target>& targets() {
  static std::vector<Target> all;
  return all;
}

std::vector<Ceiling>& ceilings() {
  static std::vector<Ceiling> all;
  return all;
}

// None unless every benchmark concerned has run.
std::optional<double> ratio_of(const Target& target, const std::map<std::string, double>& figures) {
  const std::string_view group = target.subject;
  double product = 1;
  int count = 0;
  for (const Target& part : targets()) {
    const std::string_view name = part.subject;
    if (group.ends_with('/') ? name == group || !name.starts_with(group) : &part != &target)
      continue;
    if (!figures.contains(part.subject) || !figures.contains(part.peer)) return std::nullopt;
    product *= figures.at(part.peer) / figures.at(part.subject);
    ++count;
  }
  return std::pow(product, 1.0 / count);
}

}  // namespace

Target::Target(std::string subject_name, double wanted, std::string peer_name)
    : subject(std::move(subject_name)), times(wanted), peer(std::move(peer_name)) {
  targets().push_back(*this);
}

Ceiling::Ceiling(std::string counter_name, double limit)
    : counter(std::move(counter_name)), most(limit) {
  ceilings().push_back(*this);
}

bool TargetReporter::ReportContext(const Context& context) {
  return display_->ReportContext(context);
}

void TargetReporter::ReportRuns(const std::vector<Run>& runs) {
  display_->ReportRuns(runs);
  for (const Run& run : runs) {
    if (run.iterations == 0) continue;
    if (run.run_type == Run::RT_Aggregate && run.aggregate_name != "median") continue;
    std::string name = run.run_name.function_name;
    if (!run.run_name.args.empty()) name += "/" + run.run_name.args;
    figures_[name] = run.GetAdjustedRealTime() / benchmark::GetTimeUnitMultiplier(run.time_unit);
    for (const auto& [counter, figure] : run.counters)
      figures_[absl::StrCat(name, "#", counter)] = figure;
  }
}

// The ratios go to standard error, which leaves JSON and CSV output intact.
void TargetReporter::Finalize() {
  display_->Finalize();
  GetOutputStream() << std::flush;
  for (const Target& target : targets()) {
    const std::optional<double> measured = ratio_of(target, figures_);
    if (!measured) continue;
    const double ratio = *measured;
    GetErrorStream() << absl::StrFormat("%-6s %s is %.2fx as good as %s (target %.3gx)\n",
                                        ratio >= target.times ? "met" : "MISSED", target.subject,
                                        ratio, target.peer, target.times);
  }
  for (const Ceiling& ceiling : ceilings()) {
    const auto figure = figures_.find(ceiling.counter);
    if (figure == figures_.end()) continue;
    GetErrorStream() << absl::StrFormat("%-6s %s is %.3g (target at most %.3g)\n",
                                        figure->second <= ceiling.most ? "met" : "MISSED",
                                        ceiling.counter, figure->second, ceiling.most);
  }
}

}  // namespace tenure::bench
