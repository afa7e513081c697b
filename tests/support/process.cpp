#include "support/process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <thread>

namespace tenure::test {
namespace {

constexpr int cannot_start = 127;

template <class Result>
Result checked(Result result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

int memory_file(std::string_view content = {}) {
  const int file = checked(memfd_create("tenure-test", MFD_CLOEXEC), "memfd_create");
  checked(pwrite(file, content.data(), content.size(), 0), "pwrite");
  return file;
}

std::string content_of(int file) {
  struct stat status{};
  checked(fstat(file, &status), "fstat");
  std::string content(static_cast<size_t>(status.st_size), '\0');
  content.resize(checked(pread(file, content.data(), content.size(), 0), "pread"));
  return content;
}

int exec(std::vector<std::string> command) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  execvp(argv[0], argv.data());
  std::perror(argv[0]);
  return cannot_start;
}

int run_child(const std::function<int()>& body, const ProcessOptions& options) {
  try {
    for (const std::string& change : options.environment) {
      const size_t equals = change.find('=');
      if (equals == std::string::npos) {
        unsetenv(change.c_str());
      } else {
        setenv(change.substr(0, equals).c_str(), change.substr(equals + 1).c_str(), 1);
      }
    }
    if (!options.directory.empty()) checked(chdir(options.directory.c_str()), "chdir");
    return body();
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const ProcessOptions& options)
    : Process([&] { return exec(command); }, options) {}

Process::Process(const std::function<int()>& body, const ProcessOptions& options)
    : out_(memory_file()), err_(memory_file()), parent_(getpid()) {
  const int input = memory_file(options.input);
  std::fflush(nullptr);  // Or the child would write this process's buffered output again.
  pid_ = checked(fork(), "fork");
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent_) _exit(cannot_start);
    dup2(input, STDIN_FILENO);
    dup2(out_, STDOUT_FILENO);
    dup2(err_, STDERR_FILENO);
    const int status = run_child(body, options);
    std::fflush(nullptr);
    _exit(status);
  }
  close(input);
}

Process::~Process() {
  if (getpid() == parent_) {
    signal(SIGKILL);
    reap(0);
  }
  close(out_);
  close(err_);
}

void Process::reap(int flags) {
  if (status_) return;
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(pid_, &status, flags)) != pid_) return;
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool Process::running() {
  reap(WNOHANG);
  return !status_;
}

void Process::signal(int number) {
  if (running()) kill(pid_, number);
}

ProcessResult Process::wait() {
  reap(0);
  return {status_.value_or(cannot_start), out(), err()};
}

std::string Process::out() const { return content_of(out_); }
std::string Process::err() const { return content_of(err_); }

bool Process::wait_for_output(std::string_view text) {
  const auto has_come = [&] { return out().find(text) != std::string::npos; };
  return eventually([&] { return has_come() || !running(); }) && has_come();
}

ProcessResult run(const std::vector<std::string>& command, const ProcessOptions& options) {
  return Process(command, options).wait();
}

bool eventually(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(2ms);
  }
  return true;
}

}  // namespace tenure::test
