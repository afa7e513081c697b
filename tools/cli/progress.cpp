#include "progress.h"

#include <tenure/error.h>
#include <tenure/printable.h>

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <iostream>

namespace tenure::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";
constexpr std::chrono::milliseconds between_changes{100};

std::atomic<bool> interrupted = false;

}  // namespace

ProgressLine::ProgressLine() : is_terminal_(isatty(STDERR_FILENO) == 1) {}

ProgressLine::~ProgressLine() {
  if (is_terminal_) std::cerr << erase_line;
}

void ProgressLine::show(std::string_view activity, uint64_t count, std::string_view noun) {
  if (!is_terminal_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) return;
  next_ = now + between_changes;
  std::cerr << std::string(erase_line) + printable(activity) +
                   (count > 0 ? ": " + counted(count, noun) : "");
}

std::string counted(uint64_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

void catch_interruptions() {
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = [](int /*number*/) { interrupted = true; };
    // Without SA_RESTART, so that a command that waits for a pipe or a terminal notices too.
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(number, &action, nullptr);
  }
}

void throw_if_interrupted() {
  if (interrupted) throw Error("interrupted");
}

}  // namespace tenure::cli
