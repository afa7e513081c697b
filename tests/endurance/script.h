#pragma once

#include <tenure/tenure.h>

#include <cstdint>
#include <functional>

namespace tenure::test {

// Mixed work on one namespace, in steps of one atomic write each. The seed, the step's number and
// what the namespace holds decide the write, so any store that takes the same steps holds the same.
class Script {
 public:
  // Long enough for whatever a step sets to expire. All else lasts for hours.
  static constexpr Millis moment{3};

  // A step calls `let_a_moment_pass` after it has set something to expire.
  Script(Namespace ns, uint32_t seed, std::function<void()> let_a_moment_pass)
      : ns_(std::move(ns)), seed_(seed), let_a_moment_pass_(std::move(let_a_moment_pass)) {}

  // Returns false if the rules for objects refused the write. Throws if the store failed.
  bool take_step(int number) const;

 private:
  Namespace ns_;
  uint32_t seed_;
  std::function<void()> let_a_moment_pass_;
};

// For each name: whether it is an alias, how many refer to it, its policy and its snapshot.
Map state_of(const Namespace& ns);

}  // namespace tenure::test
