#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <thread>

namespace tenure::cli {

// Shows on a terminal that work goes on, also during a call that reports no progress: "listing
// (3s): 1200 names". Short work shows nothing. Stop it before printing anything.
class Activity {
 public:
  explicit Activity(std::string what, std::string noun = {});

  void count(uint64_t more = 1) { count_ += more; }
  // Erases the line, as the destructor does.
  void stop() { thread_ = {}; }

 private:
  std::atomic<uint64_t> count_ = 0;
  std::jthread thread_;
};

}  // namespace tenure::cli
