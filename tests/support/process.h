#pragma once

#include <csignal>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenure::test {

struct ProcessOptions {
  // All of the child's standard input.
  std::string input = {};
  // Changes to the environment: "NAME=value" sets a variable and "NAME" removes it.
  std::vector<std::string> environment = {};
  // The child's working directory, if not this process's.
  std::string directory = {};
};

struct ProcessResult {
  int status = 0;  // The exit code, or 128 plus the signal that ended it.
  std::string out;
  std::string err;
};

// A child process. It is killed when this object goes, or when the thread that started it ends.
// Its output goes to files in memory, so it never blocks on a reader.
class Process {
 public:
  // Runs a program, which is looked up on PATH. The status is 127 if it cannot be started.
  explicit Process(const std::vector<std::string>& command, const ProcessOptions& options = {});
  // Runs `body` in a fork of this process. It exits with the result, or with 1 on an exception.
  explicit Process(const std::function<int()>& body, const ProcessOptions& options = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  int pid() const { return pid_; }
  bool running();
  void signal(int number = SIGKILL);
  ProcessResult wait();

  // What it has written so far.
  std::string out() const;
  std::string err() const;
  // Returns whether `text` came on standard output before the child ended or 30 seconds passed.
  bool wait_for_output(std::string_view text);

 private:
  void reap(int flags);

  int out_;
  int err_;
  int parent_;
  int pid_ = -1;
  std::optional<int> status_;
};

// Runs a program to its end.
ProcessResult run(const std::vector<std::string>& command, const ProcessOptions& options = {});

// Asks again and again until `condition` holds, for at most 30 seconds. Returns whether it did.
bool eventually(const std::function<bool()>& condition);

}  // namespace tenure::test
