#pragma once

#include <tenure/tenure.h>

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace tenure::test {

// Names a Node, and is never reused. Zero is none.
using Id = int;
// How often each outcome occurred.
using Tally = std::map<std::string, size_t>;

// Thrown where Tenure must throw. If a call breaks several rules, any of their errors will do.
struct Refusal {
  std::set<std::string> errors;
};
[[noreturn]] void refuse(const std::string& error);

struct Slot {
  Value key;     // A dict's key or a set's member.
  Value scalar;  // Unless there is a child.
  Id child = 0;  // Gone, if there is no such node any more.
  bool loose = false;
  bool fresh = false;  // Stored from a live handle by the call in progress.
};

struct Node {
  Type type = Type::null;
  Value scalar;
  std::vector<Slot> slots;
  std::string name;  // Empty if it is anonymous.
  Id owner = 0;
  // These two count only at the root of a tree.
  Policy policy = Policy::permanent();
  TimePoint deadline = TimePoint::max();
  TimePoint created;
  TimePoint updated;
};

// One namespace as a plain graph. It counts no references: after each call, settle() works out from
// the whole graph what lives and who owns it. A refused call is undone by copying the model back.
class Model {
 public:
  // Which of these holders became the owner of a node, where the rules allow several.
  using Choose = std::function<Id(Id, const std::vector<Id>&)>;

  Id find(const std::string& name) const;
  bool is_alias(const std::string& name) const;
  Id root(Id id) const;
  std::vector<Id> holders(Id id) const;
  std::vector<std::string> aliases(Id id) const;

  Value snapshot(Id id) const;
  Value snapshot(const Slot& slot) const;
  // As a read gives it, with a live container as {"live": snapshot}.
  Value read(Id id) const;
  Value read(const Slot& slot) const;

  // Makes the nodes that `value` needs.
  Slot store(const Value& value, const Value& key = {});
  std::vector<Slot> store_elements(const Value& container);
  // The node, noted as changed.
  Node& change(Id id);
  void assign(const std::string& name, const Value& value, const std::optional<Policy>& policy);
  void update(Id id, const Value& value);
  bool erase_name(const std::string& name);
  void erase_object(Id id);
  void start_clock(Id id, const Policy& policy);
  void take_ownership(const std::string& name);
  // Removes the trees whose roots are `due`.
  void expire(const std::function<bool(const Node&)>& due);

  // Ends a call that began in the state `before`. `exact_time` is false where real time passes too.
  void settle(const Model& before, const Choose& choose, bool exact_time, Tally& tally);

  std::map<Id, Node> nodes;
  std::map<std::string, Id> names;
  Policy default_policy = Policy::permanent();
  TimePoint now;
  // What each live handle in the next call's arguments denotes.
  std::map<const void*, Slot> arguments;

 private:
  class Settlement;

  Id create(const Value& value);

  Id last_id_ = 0;
  // Of the call in progress.
  std::map<const void*, Id> shared_;
  std::set<Id> changed_;
  std::set<Id> erased_;
};

}  // namespace tenure::test
