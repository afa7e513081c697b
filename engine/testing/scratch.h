#pragma once

// A temporary directory, and a program that runs in it, which do not outlast this process.
//
// A killed process cleans nothing up, so a shell waits on a pipe that only this process can write
// to. When the pipe closes, it removes the directory and kills its own process group, which the
// program is in. That group is not the test's, so a signal to the test's does not stop the shell.

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenure::engine {

class Scratch {
 public:
  // Throws StorageError.
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  // Cleans up before it returns. In a forked child it leaves all to the parent.
  ~Scratch();

  const std::filesystem::path& directory() const { return directory_; }
  // A path to `name` in the directory that fits a socket's address, however long TMPDIR is. The
  // user's other processes can follow it too.
  std::string socket_path(std::string_view name) const;

  // Starts the program, which is looked up on PATH. Throws std::system_error.
  void start(std::vector<std::string> command);
  bool program_is_running();
  std::string program_output() const;

 private:
  void start_watcher();
  void clean_up() noexcept;

  std::filesystem::path directory_;
  pid_t owner_;
  int pin_ = -1;  // The directory, open.
  int pipe_ = -1;
  std::optional<pid_t> watcher_;  // Also the id of the process group.
  std::optional<pid_t> program_;
};

}  // namespace tenure::engine
