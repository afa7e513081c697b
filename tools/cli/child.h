#pragma once

#include <sys/types.h>
#include <tenure/clock.h>

#include <csignal>
#include <optional>
#include <string>
#include <vector>

namespace tenure::cli {

// While it lives, the signals that Child handles wait for it, in this thread and in every thread
// that this one starts meanwhile.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  const sigset_t& mask_before() const { return before_; }

 private:
  sigset_t before_;
};

// A running program, which does not outlive this object or this process. Every other thread must
// have been started under DeferredSignals.
class Child {
 public:
  // Looks the program up on PATH, and adds one variable to its environment. If it cannot be run,
  // says why and throws ProgramFailed.
  Child(std::vector<std::string> words, const std::string& variable, const std::string& value);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Passes signals on for at most `limit`. Returns the status, as a shell gives it, once it ends.
  std::optional<int> wait_for(Millis limit);
  // Asks it to end, and kills it after `grace`.
  void end(Millis grace);

 private:
  void send(int signal) const;
  bool has_ended();

  DeferredSignals deferred_;
  // A group lets signals reach what the program starts, but would cut it off from a terminal.
  bool own_group_;
  pid_t pid_ = -1;  // Reaped only by the destructor, so that the id stays the program's.
  std::optional<int> status_;
};

}  // namespace tenure::cli
