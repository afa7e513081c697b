#include "launched_server.h"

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

}  // namespace tenure::bench
