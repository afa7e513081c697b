#pragma once

#include <gtest/gtest.h>

#include "script.h"

namespace tenure::test {

// Follows, on a `memory:` store, the script that other processes run on one namespace of a
// directory, to tell what that must hold.
class Replay {
 public:
  Replay(const std::string& name, uint32_t seed);

  const std::string& name() const { return ns_.name(); }
  // What script_runner needs to go on from here.
  std::vector<std::string> arguments() const;

  // Notes that the next step returned, with `outcome` from reports.h.
  void note_returned(char outcome) { outcomes_ += outcome; }
  int steps_taken() const { return next_; }

  // Whether `copy` holds what there was at some time after `least` of the noted steps.
  testing::AssertionResult once_held(const Domain& copy, size_t least);
  // Whether `domain` holds all the noted steps, and all or nothing of one more. Forgets the notes.
  testing::AssertionResult is_held_by(const Domain& domain);

 private:
  std::shared_ptr<ManualClock> clock_ = std::make_shared<ManualClock>();
  Namespace ns_;
  uint32_t seed_;
  Script script_;
  int first_ = 0;  // The step that `outcomes_` starts with.
  int next_ = 0;
  std::string outcomes_;
};

}  // namespace tenure::test
