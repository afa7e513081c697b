#pragma once

// What a command needs for work that may take long.

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace tenure::cli {

// One line that rewrites itself if standard error is a terminal, and is nothing otherwise. It is
// erased at the end, so let it go before printing anything else.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  // Shows "copying: 12 keys" for ("copying", 12, "key"), and only the activity for a count of
  // zero. Cheap enough to call for every item: the line changes ten times a second at most.
  void show(std::string_view activity, uint64_t count = 0, std::string_view noun = {});

 private:
  bool is_terminal_;
  std::chrono::steady_clock::time_point next_;
};

// "1 key" or "2 keys".
std::string counted(uint64_t count, std::string_view noun);

// From now on the first SIGHUP, SIGINT or SIGTERM is only noted, so that the command can tidy up
// and say what happened. A second one ends the process.
void catch_interruptions();
// Throws Error if such a signal has come.
void throw_if_interrupted();

}  // namespace tenure::cli
