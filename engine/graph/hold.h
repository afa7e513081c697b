#pragma once

// A hold asks other writers to leave a tree alone, so that a long operation that keeps losing to
// short ones can finish. It is only a courtesy: correctness rests on the guards.
//
//   the `hold` field of the root's record = TOKEN PATIENCE_MS
//
// Whoever sees the same hold for its patience removes it, so a holder may die, and no clock is
// needed.

#include "layout/space.h"

#include <string>
#include <string_view>
#include <vector>

namespace tenure::engine {

// Returns once the hold that the record at `key` has now, if any, is over.
void wait_out_hold(const Space& space, std::string_view key);

// The holds of one operation, which it lets go of when it ends.
class Hold {
 public:
  struct Tree {
    std::string key;  // Of its root's record.
    std::string head;

    auto operator<=>(const Tree&) const = default;
  };

  explicit Hold(const Space& space) : space_(space) {}
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;
  ~Hold() { release(); }

  // Lets go of what it held, and holds those of `trees` that are still there. It takes them in key
  // order, so that two holders cannot wait for each other.
  void take(std::vector<Tree> trees, Millis patience);
  void release() noexcept;

  // What this holder writes in the field. Empty if it holds nothing.
  const std::string& text() const { return text_; }

 private:
  const Space& space_;
  std::string text_;
  std::vector<std::string> held_;  // The keys of the roots' records.
};

}  // namespace tenure::engine
