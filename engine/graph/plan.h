#pragma once

// A plain value, flattened into the containers that storing it makes. It is built once, checking
// all limits before anything is written, and can be written by several attempts.

#include "graph/transaction.h"

#include <tenure/value.h>

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <string>
#include <vector>

namespace tenure::engine {

class Plan {
 public:
  // The container that takes the top level, and its tree.
  struct Destination {
    std::string_view id;
    int depth;
    std::string_view tree;
    std::string_view root_name;
  };
  // Gives the batch for the next write, which adds about this much weight to it.
  using BatchFor = absl::FunctionRef<Batch&(size_t weight)>;

  // `subject` is the object's name, for messages.
  Plan(const Space& space, std::string_view subject, size_t element_limit);

  // One of these fills the top level. They throw LimitExceeded or TypeError.
  void add_element(const Value& value);
  void add_item(const Value& key, const Value& value);
  void add_contents(const Value& plain_container);
  void add_contents(const Array& array);
  void add_contents(const Map& map);

  // The top level's stored texts. Those of live containers are set by bind().
  const std::vector<std::string>& texts() const { return containers_.front().texts; }
  bool is_flat() const { return !containers_.front().nests; }
  // A measure of the time that writing it takes: about one for each small element.
  size_t weight() const { return weight_; }

  // Finds the live containers in it. Throws ObjectGone or InvalidArgument.
  void bind(Transaction& transaction);
  // From now on they are the objects that were last bound, even if their names are assigned again.
  void pin() { pinned_ = true; }

  // Does all that `holder` needs in order to take texts(), other than storing them and saying that
  // it changed. Throws CyclicReference or LimitExceeded.
  void attach(Transaction& transaction, Node& holder);

  // The two halves of attach(), for a tree that is written in pieces, and then published.
  void write_members(const Destination& destination, BatchFor batch_for) const;
  void link(Transaction& transaction, Node& holder) const;

  // Appends texts() to a container's elements.
  void write_texts(Type type, std::string_view key, BatchFor batch_for) const;
  void write_texts(Transaction& transaction, const Node& holder) const;

 private:
  struct Container {
    std::string id = {};
    size_t owner = 0;  // An index into containers_.
    int level = 0;     // Below the top.
    int height = 0;    // Levels below it.
    bool nests = false;
    std::vector<std::string> texts = {};
    // For a shared one, the slots by holder. Otherwise only its owner holds it, once.
    absl::flat_hash_map<size_t, int64_t> holders = {};
  };

  struct LiveSlot {
    size_t holder;
    size_t position;
    detail::Live live;
    std::string id = {};
  };

  void add_text(size_t holder, std::string text);
  void add_value(size_t holder, const Value& value);
  void add_contents(size_t holder, const Value& container);
  void add_items(size_t holder, const Map& map);
  size_t add_child(size_t holder, const Value& value);

  const Space& space_;
  std::string_view subject_;
  size_t element_limit_;
  std::deque<Container> containers_;  // The first stands for the destination.
  absl::flat_hash_map<const void*, size_t> shared_;
  std::vector<LiveSlot> live_slots_;
  size_t weight_ = 0;
  bool pinned_ = false;
};

}  // namespace tenure::engine
