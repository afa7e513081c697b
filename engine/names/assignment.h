#pragma once

// A value on its way to a name.
//
// A large tree is first written in pieces as a draft that no name leads to, and the transaction
// only publishes it. The draft's marker guards every piece and the publishing. If the writer dies,
// the draft falls due, and the reclaimer deletes the marker before anything else.

#include "graph/plan.h"

#include <optional>
#include <string>

namespace tenure::engine {

// Whether an `until` policy's deadline has come. Throws InvalidArgument if it is over 100 years
// away.
bool has_passed(const Space& space, const Policy& until);

// Throws InvalidArgument unless a new object can take this policy.
void check_policy(const Space& space, const std::optional<Policy>& policy);

class Assignment {
 public:
  // Checks the limits and writes nothing. `name` and `value` must outlive it.
  Assignment(const Space& space, std::string_view name, const Value& value,
             const std::optional<Policy>& policy, size_t element_limit);
  Assignment(const Assignment&) = delete;
  Assignment& operator=(const Assignment&) = delete;
  // Hands a draft to the reclaimer, unless published() was called.
  ~Assignment();

  // Whether it needs write_draft() before apply(), and published() after the commit.
  bool is_large() const;
  void write_draft();
  void published() { drafted_ = false; }

  // Queues the reads that apply() starts with.
  void want(Transaction& txn) const;
  // Replaces whatever the name holds, and returns the object that it leads to now.
  Node& apply(Transaction& txn);

 private:
  Node& apply_scalar(Transaction& txn);
  Node& apply_alias(Transaction& txn);
  Node& apply_container(Transaction& txn);

  const Space& space_;
  std::string_view name_;
  const Value& value_;
  std::optional<Policy> policy_;
  std::string text_;  // A scalar's stored text, or a container's id.
  std::optional<Plan> plan_;
  bool drafted_ = false;
};

}  // namespace tenure::engine
