#include "launched_server.h"

#include <unistd.h>

#include <ctime>
#include <fstream>
#include <stdexcept>

#include "support/loopback.h"

namespace tenure::bench {
namespace {

std::vector<std::string> launch_command(const std::string& kind, const std::string& port,
                                        const std::string& directory) {
  if (kind == "valkey") {
    return {"valkey-server", "--bind",  "127.0.0.1", "--port", port,
            "--dir",         directory, "--save",    ""};
  }
  if (kind == "kvrocks") {
    return {"kvrocks", "--bind", "127.0.0.1", "--port", port, "--dir", directory};
  }
  const std::string url = kind == "memory" ? "memory:" : "rocksdb:" + directory + "/data";
  return {TENURE_COMMAND, "--url", url, "serve", "--port", port};
}

std::string free_port() { return std::to_string(test::Listener().port()); }

}  // namespace

LaunchedServer::LaunchedServer(const std::string& kind)
    : kind_(kind), port_(free_port()), process_(launch_command(kind, port_, directory_.path())) {
  test::eventually([&] {
    return !process_.running() || test::run({"redis-cli", "-p", port_, "ping"}).out == "PONG\n";
  });
}

bool LaunchedServer::runs_or_skips(benchmark::State& state) {
  if (process_.running()) return true;
  state.SkipWithError(("skipped: cannot run the " + kind_ + " server").c_str());
  return false;
}

double cpu_seconds(int pid) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0) {
    throw std::runtime_error("cannot read a process's CPU time");
  }
  return static_cast<double>(time.tv_sec) + (1e-9 * static_cast<double>(time.tv_nsec));
}

double resident_bytes(int pid) {
  std::ifstream pages("/proc/" + std::to_string(pid) + "/statm");
  double mapped = 0;
  double resident = 0;
  if (!(pages >> mapped >> resident)) throw std::runtime_error("cannot read a process's memory");
  return resident * getpagesize();
}

}  // namespace tenure::bench
