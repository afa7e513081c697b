#pragma once

#include <tenure/store.h>

#include <functional>
#include <memory>

#include "launched_server.h"

namespace tenure::bench {

// An embedded store or a server, behind the same few calls. Failures throw.
class Contender {
 public:
  static std::unique_ptr<Contender> embedded(std::shared_ptr<Store> store);
  static std::unique_ptr<Contender> client_of(const LaunchedServer& server);

  virtual ~Contender() = default;

  // Runs each command by itself. A server gets them as one pipeline.
  virtual void run(std::span<const Command> commands) = 0;
  // Reads a key that must be there. It may be called while another thread is in run().
  virtual void read(std::string_view key) = 0;
  // With those that have expired and are not yet removed.
  virtual size_t keys_held() = 0;
  // Takes what is held now as all that is to last.
  virtual void note_what_lasts() = 0;
  // Whether only that is left, and nothing waits to be freed.
  virtual bool has_freed_the_rest() = 0;

  // Runs the commands that add(batch, number) gives for `count` numbers from `first` on.
  void run_each(size_t first, size_t count, const std::function<void(Batch&, size_t)>& add);
  // Sets that many of Workload's keys.
  void fill(size_t first, size_t count, TimePoint deadline);
};

TimePoint from_now(Millis span);

}  // namespace tenure::bench
