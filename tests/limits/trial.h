#pragma once

// Tries a call that should be refused in a child process, under a cap on its memory.

#include <tenure/store_wrapper.h>
#include <tenure/tenure.h>

#include <atomic>
#include <functional>
#include <string>
#include <vector>

namespace tenure::test {

// Counts the commands that write, and the texts that come back.
class WorkCounter final : public StoreWrapper {
 public:
  using StoreWrapper::StoreWrapper;

  void execute(const BatchView& batch, Replies& replies) override;

  std::atomic<size_t> writes = 0;
  std::atomic<size_t> texts_read = 0;
  std::atomic<size_t> longest_reply = 0;  // The most texts from one batch.
};

struct Attempt {
  std::string name;
  std::function<void()> call;
};

struct Refusal {
  std::string name;
  std::string mentions;  // What the LimitExceeded says.
  // Makes the input, with no cap, and the calls that take it. The namespace has an empty "list",
  // "dict" and "set".
  std::function<std::vector<Attempt>(const Namespace&)> prepare;
};

// `tenure` with these arguments, reading what a shell command prints.
struct CommandRefusal {
  std::string name;
  std::string mentions;
  std::string input;
  std::string arguments;
  size_t input_mib;  // How much of the input it has to read.
};

struct Outcome {
  std::string fault;  // Empty if it was refused as it should be, having written nothing.
  // The most of any one call.
  double cpu_seconds = 0;
  size_t texts_read = 0;
};

// The process must have no threads. Under a sanitizer there is no cap.
Outcome try_capped(const Refusal& refusal, const std::string& url);
Outcome try_capped(const CommandRefusal& refusal);

bool is_sanitized();

}  // namespace tenure::test
