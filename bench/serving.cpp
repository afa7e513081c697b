// redis-benchmark against `tenure serve`, Valkey and Kvrocks. The time reported is the server's CPU
// time for one operation, with its background threads, so the client's speed does not matter.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <deque>
#include <thread>

#include "launched_server.h"
#include "targets.h"

namespace tenure::bench {
namespace {

std::string request_count() {
  const char* count = std::getenv("TENURE_BENCH_REQUESTS");
  return count != nullptr ? count : "2000000";
}

bool drive(const std::string& port, const std::string& command) {
  return test::run({"redis-benchmark", "-h", "127.0.0.1", "-p", port, "-c", "50", "-P", "32", "-r",
                    "1000000", "-d", "64", "-n", request_count(), "-t", command, "-q"})
             .status == 0;
}

// So that the folds and compactions that a run has started count against it.
double cpu_seconds_once_idle(int pid) {
  constexpr double idle_seconds = 0.005;
  double seconds = cpu_seconds(pid);
  test::eventually([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
    const double before = std::exchange(seconds, cpu_seconds(pid));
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
        (cpu_seconds_once_idle(launched.pid()) - before) / std::stod(request_count());
    state.SetIterationTime(each);
    state.counters["ops_per_cpu_second"] = 1 / each;
  }
  if (!succeeded) state.SkipWithError("redis-benchmark failed");
}

const bool registered = [] {
  static std::deque<std::string> names;  // Targets borrow them.
  for (const std::string command : {"get", "set", "hset", "lpush", "sadd", "incr"}) {
    const auto add = [&](const std::string& server) {
      const char* name = names.emplace_back("serve/" + server + "/" + command).c_str();
      benchmark::RegisterBenchmark(name, serve, server, command)->UseManualTime()->Iterations(1);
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
