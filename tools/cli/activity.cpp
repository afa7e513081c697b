#include "activity.h"

#include <tenure/units.h>

#include <unistd.h>

#include <condition_variable>
#include <mutex>

#include "progress.h"

namespace tenure::cli {
namespace {

// Before the line first shows, and between its changes.
constexpr Millis tick{500};

// Returns false if it was asked to stop.
bool wait_a_tick(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, tick, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace

Activity::Activity(std::string what, std::string noun) {
  if (isatty(STDERR_FILENO) != 1) return;
  thread_ = std::jthread(
      [this, what = std::move(what), noun = std::move(noun)](const std::stop_token& stop) {
        const auto start = std::chrono::steady_clock::now();
        if (!wait_a_tick(stop)) return;
        ProgressLine line;
        do {
          const auto spent =
              std::chrono::round<std::chrono::seconds>(std::chrono::steady_clock::now() - start);
          line.show(what + " (" + format_duration(spent) + ")", count_, noun);
        } while (wait_a_tick(stop));
      });
}

}  // namespace tenure::cli
