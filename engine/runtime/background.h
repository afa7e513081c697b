#pragma once

#include <utility>

namespace tenure::engine {

// While one lives, its thread does Tenure's own work, such as renewing locks, and not a caller's.
class BackgroundWork {
 public:
  BackgroundWork() = default;
  BackgroundWork(const BackgroundWork&) = delete;
  BackgroundWork& operator=(const BackgroundWork&) = delete;
  ~BackgroundWork() { flag() = before_; }

  static bool is_on_this_thread() { return flag(); }

 private:
  static bool& flag() {
    thread_local bool in_background = false;
    return in_background;
  }

  bool before_ = std::exchange(flag(), true);
};

}  // namespace tenure::engine
