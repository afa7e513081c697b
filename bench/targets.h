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
// Names that end in "/" stand for the geometric mean of the targets under them. "NAME#COUNTER"
// stands for that counter in place of the time; less must be better.
struct Target {
  Target(std::string subject_name, double wanted, std::string peer_name);

  std::string subject;
  double times;
  std::string peer;
};

// A target with no peer: "NAME#COUNTER" is to be at most `most`.
struct Ceiling {
  Ceiling(std::string counter_name, double limit);

  std::string counter;
  double most;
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
  std::map<std::string, double> figures_;  // Seconds for one iteration, and counters, by name.
};

}  // namespace tenure::bench
