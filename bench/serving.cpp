// redis-benchmark against `tenure serve`, Valkey and Kvrocks. The time reported is the server's CPU
// time for one operation, with its background threads, so the client's speed does not matter.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <thread>

#include "support/loopback.h"
#include "support/process.h"
#include "support/temp_dir.h"
#include "targets.h"

namespace tenure::bench {
namespace {

using Words = std::vector<std::string>;

Words launch_command(const std::string& server, const std::string& port,
                     const std::string& directory) {
  if (server == "valkey") {
    return {"valkey-server", "--bind",  "127.0.0.1", "--port", port,
            "--dir",         directory, "--save",    ""};
  }
  if (server == "kvrocks")
    return {"kvrocks", "--bind", "127.0.0.1", "--port", port, "--dir", directory};
  const std::string url = server == "memory" ? "memory:" : "rocksdb:" + directory + "/data";
  return {TENURE_COMMAND, "--url", url, "serve", "--port", port};
}

std::string request_count() {
  const char* count = std::getenv("TENURE_BENCH_REQUESTS");
  return count != nullptr ? count : "2000000";
}

bool drive(const std::string& port, const std::string& command) {
  return test::run({"redis-benchmark", "-h", "127.0.0.1", "-p", port, "-c", "50", "-P", "32", "-r",
                    "1000000", "-d", "64", "-n", request_count(), "-t", command, "-q"})
             .status == 0;
}

double cpu_seconds(const test::Process& process) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process.pid(), &clock) != 0 || clock_gettime(clock, &time) != 0) {
    throw std::runtime_error("cannot read the server's CPU time");
  }
  return static_cast<double>(time.tv_sec) + (1e-9 * static_cast<double>(time.tv_nsec));
}

// So that the folds and compactions that a run has started count against it.
double cpu_seconds_once_idle(const test::Process& process) {
  constexpr double idle_seconds = 0.005;
  double seconds = cpu_seconds(process);
  test::eventually([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
    const double before = std::exchange(seconds, cpu_seconds(process));
    return seconds - before < idle_seconds;
  });
  return seconds;
}

void serve(benchmark::State& state, const std::string& server, const std::string& command) {
  const test::TempDir directory;
  const std::string port = std::to_string(test::Listener().port());
  const Words launch = launch_command(server, port, directory.path());
  test::Process process(launch);
  test::eventually([&] {
    return !process.running() || test::run({"redis-cli", "-p", port, "ping"}).out == "PONG\n";
  });
  if (!process.running()) {
    state.SkipWithError(("skipped: cannot run " + launch[0]).c_str());
    return;
  }
  bool succeeded = command != "get" || drive(port, "set");
  for ([[maybe_unused]] auto iteration : state) {
    const double before = cpu_seconds_once_idle(process);
    succeeded = succeeded && drive(port, command);
    const double each = (cpu_seconds_once_idle(process) - before) / std::stod(request_count());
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
