#include <benchmark/benchmark.h>

#include <string>
#include <vector>

#include "targets.h"

int main(int argc, char** argv) {
  // So that a slow spell of the machine falls on subject and peer alike. A later flag overrides it.
  std::string interleave = "--benchmark_enable_random_interleaving=true";
  std::vector<char*> words(argv, argv + argc + 1);
  words.insert(words.begin() + 1, interleave.data());
  argv = words.data();
  ++argc;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  tenure::bench::TargetReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::Shutdown();
}
