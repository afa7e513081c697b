#pragma once

#include <benchmark/benchmark.h>

#include <string>

#include "support/process.h"
#include "support/temp_dir.h"

namespace tenure::bench {

// A server on a loopback port, with its default settings but for Valkey's snapshots, which are off.
class LaunchedServer {
 public:
  // `kind` is "valkey", "kvrocks", or "memory" or "rocksdb" for `tenure serve`.
  explicit LaunchedServer(const std::string& kind);

  // Marks the benchmark as skipped if the program could not be run.
  bool runs_or_skips(benchmark::State& state);

  const std::string& port() const { return port_; }
  int pid() const { return process_.pid(); }

 private:
  std::string kind_;
  test::TempDir directory_;
  std::string port_;
  test::Process process_;
};

}  // namespace tenure::bench
