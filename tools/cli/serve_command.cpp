// tenure serve: the store over the Redis protocol, until a signal ends it.

#include <tenure/server.h>

#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "command.h"
#include "input.h"
#include "output.h"
#include "session.h"

namespace tenure::cli {
namespace {

constexpr uint16_t default_port = 6379;

// Never an argument, which every user of the host could read.
std::string password_of(const Arguments& arguments) {
  if (!arguments.has("--password-file")) {
    const char* password = std::getenv("TENURE_PASSWORD");
    return password != nullptr ? password : "";
  }
  const std::string& path = arguments["--password-file"];
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; line.starts_with(mark)) {
    line.erase(0, mark.size());
  }
  if (line.find('\0') != std::string::npos) {
    throw InvalidArgument(path + " has a NUL byte; save it as UTF-8, not UTF-16");
  }
  if (line.ends_with('\r')) line.pop_back();
  if (line.empty()) throw InvalidArgument("cannot read a password from the first line of " + path);
  return line;
}

ServerOptions options_of(const Arguments& arguments) {
  ServerOptions options{.port = default_port, .password = password_of(arguments)};
  if (arguments.has("--socket")) {
    options.socket_path = arguments["--socket"];
    if (!arguments.has("--bind")) options.port.reset();
  }
  if (arguments.has("--port")) options.port = read_number(arguments, "--port", 0, UINT16_MAX);
  if (arguments.has("--bind")) options.bind = arguments["--bind"];
  if (arguments.has("--max-clients")) {
    options.max_clients = read_number(arguments, "--max-clients", 1, UINT32_MAX);
  }
  return options;
}

// The usual soft limit of 1,024 is far below the limit on clients.
void allow_more_descriptors() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void serve(const Arguments& arguments, const Session& session) {
  const ServerOptions options = options_of(arguments);
  allow_more_descriptors();
  // Blocked before any thread starts, so that they come only to sigwait.
  sigset_t endings;
  sigemptyset(&endings);
  sigaddset(&endings, SIGTERM);
  sigaddset(&endings, SIGINT);
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);

  const Server server(session.open_whole_store(), options);
  print_line("Serving " + server.url());
  std::cout.flush();
  int received = 0;
  sigwait(&endings, &received);
}

}  // namespace

Command serve_command() {
  using enum Parameter::Kind;
  return {"serve",
          "Serve the store over the Redis protocol until SIGTERM or SIGINT",
          "tenure --url memory: serve --port 6380",
          {{option, "--port", "The TCP port, or 0 for any free one. Else 6379", "N"},
           {option, "--bind", "The IP address. Else 127.0.0.1; beyond loopback it needs a password",
            "ADDR"},
           {option, "--socket", "A Unix socket, in place of TCP unless --port or --bind is given",
            "PATH"},
           {option, "--password-file", "A file with the password. Else TENURE_PASSWORD, else none",
            "PATH"},
           {option, "--max-clients", "How many may be connected. Else 10000", "N"}},
          serve};
}

}  // namespace tenure::cli
