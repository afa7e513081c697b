#include "targets.h"

#include <absl/strings/str_format.h>

#include <cmath>
#include <optional>

namespace tenure::bench {
namespace {

std::vector<Target>& targets() {
  static std::vector<Target> all;
  return all;
}

// None unless every benchmark concerned has run.
std::optional<double> ratio_of(const Target& target, const std::map<std::string, double>& seconds) {
  const std::string_view group = target.subject;
  double product = 1;
  int count = 0;
  for (const Target& part : targets()) {
    const std::string_view name = part.subject;
    if (group.ends_with('/') ? name == group || !name.starts_with(group) : &part != &target)
      continue;
    if (!seconds.contains(part.subject) || !seconds.contains(part.peer)) return std::nullopt;
    product *= seconds.at(part.peer) / seconds.at(part.subject);
    ++count;
  }
  return std::pow(product, 1.0 / count);
}

}  // namespace

Target::Target(const char* subject_name, double wanted, const char* peer_name)
    : subject(subject_name), times(wanted), peer(peer_name) {
  targets().push_back(*this);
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
    seconds_[name] = run.GetAdjustedRealTime() / benchmark::GetTimeUnitMultiplier(run.time_unit);
  }
}

// The ratios go to standard error, which leaves JSON and CSV output intact.
void TargetReporter::Finalize() {
  display_->Finalize();
  GetOutputStream() << std::flush;
  for (const Target& target : targets()) {
    const std::optional<double> measured = ratio_of(target, seconds_);
    if (!measured) continue;
    const double ratio = *measured;
    GetErrorStream() << absl::StrFormat("%-6s %s is %.2fx as fast as %s (target %.3gx)\n",
                                        ratio >= target.times ? "met" : "MISSED", target.subject,
                                        ratio, target.peer, target.times);
  }
}

}  // namespace tenure::bench
