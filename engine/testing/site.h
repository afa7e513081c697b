#pragma once

#include "runtime/process.h"

#include <tenure/testing.h>

#include <memory>
#include <mutex>
#include <string>

namespace tenure::engine {

// Where a sandbox keeps its data, and how time passes there. Thread-safe.
class Site {
 public:
  static std::shared_ptr<Site> make(const SandboxOptions& options);

  virtual ~Site() = default;

  virtual const std::string& url() const = 0;
  virtual TimePoint now() const = 0;
  // Puts a store that was opened at url() on the site's time.
  virtual std::shared_ptr<Store> adopt(std::shared_ptr<Store> opened) { return opened; }

  void advance(Millis step) {
    // A child would move its own copy of the clock, but the deadlines of a server that it shares.
    if (made_in_ != process_epoch()) {
      throw InvalidArgument("only the process that made a sandbox can advance it");
    }
    // A lock is renewed for one jump, and would not outlast two at once.
    const std::lock_guard one_at_a_time(advancing_);
    jump(step);
  }

 private:
  virtual void jump(Millis step) = 0;

  const uint64_t made_in_ = process_epoch();
  std::mutex advancing_;
};

}  // namespace tenure::engine
