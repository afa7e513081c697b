// redis-benchmark against `tenure serve`, Valkey and Kvrocks. The time reported is the server's CPU
// time for one operation, with its background threads, so the client's speed does not matter.

#include <thread>
#include <utility>

#include "launched_server.h"
#include "support/process_usage.h"
#include "support/setting.h"
#include "targets.h"

namespace tenure::bench {
namespace {

int64_t request_count() { return test::setting<int64_t>("TENURE_BENCH_REQUESTS", 2'000'000); }

bool drive(const std::string& port, const std::string& command) {
  return test::run({"redis-benchmark", "-h", "127.0.0.1", "-p", port, "-c", "50", "-P", "32", "-r",
                    "1000000", "-d", "64", "-n", std::to_string(request_count()), "-t", command,
                    "-q"})
             .status == 0;
}

// So that the folds and compactions that a run has started count against it.
double cpu_seconds_once_idle(int pid) {
  constexpr double idle_seconds = 0.005;
  double seconds = test::cpu_seconds(pid);
  test::eventually([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
    const double before = std::exchange(seconds, test::cpu_seconds(pid));
    return seconds - before < idle_seconds;
  });
  return seconds;
}

void serve(benchmark::State& state, const std::string& server, const std::string& command) {
  LaunchedServer launched(server);
  if (!launched.runs_or_skips(state)) return;
  const std::string& port = launched.port();
  bool succeeded = command != "get" || drive(port, "set");
  for ([[maybe_unused]] auto iteration : state) {
    const double before = cpu_seconds_once_idle(launched.pid());
    succeeded = succeeded && drive(port, command);
    const double each =
        (cpu_seconds_once_idle(launched.pid()) - before) / static_cast<double>(request_count());
    state.SetIterationTime(each);
    state.counters["ops_per_cpu_second"] = 1 / each;
  }
  if (!succeeded) state.SkipWithError("redis-benchmark failed");
}

[[maybe_unused]] const bool registered = [] {
  for (const std::string command : {"get", "set", "hset", "lpush", "sadd", "incr"}) {
    const auto add = [&](const std::string& server) {
      std::string name = "serve/" + server + "/" + command;
      benchmark::RegisterBenchmark(name.c_str(), serve, server, command)
          ->UseManualTime()
          ->Iterations(1);
      return name;
    };
    const Target in_memory(add("memory"), 1, add("valkey"));
    const Target on_disk(add("rocksdb"), 4, add("kvrocks"));
  }
  return true;
}();

const Target beats_valkey_overall("serve/memory/", 1.5, "serve/valkey/");

}  // namespace
}  // namespace tenure::bench
