#pragma once

#include "copy/lines/writer.h"
#include "copy/live_keys.h"
#include "graph/record.h"

#include <absl/container/flat_hash_map.h>

namespace tenure::engine::lines {

// A live record, and the node that it is or points to. A lease has none.
struct LiveObject {
  const Record* record;
  const Node* node;
  int64_t deadline;  // Its tree's.
};

// Writes the lines of one namespace's objects. A container's elements are held back until they fill
// a line, so that a small container is on one line however it was read. Throws Corruption.
class ObjectPrinter {
 public:
  ObjectPrinter(const Space& space, LineWriter& out) : space_(space), out_(out) {}

  // An alias or a lease.
  void print(const LiveObject& object);
  void print_scalar(const LiveObject& object, std::string_view text);

  // Follows the container's earlier pieces directly. `container` must stay until finish().
  // `targets` holds, by id, the Target::deadline of each live container that the piece points to.
  void add_elements(const LiveObject& container, const Piece& piece,
                    const absl::flat_hash_map<std::string_view, int64_t>& targets);
  // Writes what is held back.
  void finish();

 private:
  void start_line(const LiveObject& object);
  void print_held_elements();

  const Space& space_;
  LineWriter& out_;
  const LiveObject* container_ = nullptr;  // The one whose elements are held back.
  bool has_first_line_ = false;
  std::vector<std::string> texts_;
  size_t bytes_ = 0;
  absl::flat_hash_map<std::string, int64_t> deadlines_;  // By id, of each Target in `texts_`.
};

}  // namespace tenure::engine::lines
