#pragma once

#include <benchmark/benchmark.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace tenure::bench {

// A speed target: the benchmark `subject` is to be `times` as fast as `peer`, in real time for an
// iteration. "At most 1.2x slower" is `1 / 1.2`. Declare one beside its benchmarks:
//
//   const Target beats_lmdb("get/tenure", 2, "get/lmdb");
//
// Names that end in "/" stand for the geometric mean of the targets under them.
struct Target {
  Target(const char* subject_name, double wanted, const char* peer_name);

  const char* subject;
  double times;
  const char* peer;
};

// Displays results as usual, then the ratio for each target whose two benchmarks both ran. With
// repetitions it compares medians.
class TargetReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override;
  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override;

 private:
  std::unique_ptr<BenchmarkReporter> display_{benchmark::CreateDefaultDisplayReporter()};
  std::map<std::string, double> seconds_;  // For one iteration, by name.
};

}  // namespace tenure::bench
