#pragma once

// One reading of a namespace's objects, for an export.
//
// The first reading writes the lines, and the second only compares. A container's `rev` changes
// with its elements, and is read before them the first time. So if the readings agree, the lines
// show the instant between them.

#include "copy/lines/comparison.h"
#include "copy/lines/writer.h"
#include "copy/live_keys.h"
#include "graph/reader.h"

#include <absl/container/flat_hash_set.h>

#include <functional>

namespace tenure::engine::lines {

class NamespaceExport {
 public:
  // Told how many more objects are done, which may be none.
  using Report = std::function<void(size_t)>;

  // `out` is null for the second reading.
  NamespaceExport(const Space& space, Comparison& comparison, LineWriter* out, Report report)
      : space_(space), comparison_(comparison), out_(out), report_(std::move(report)) {}

  // Returns the number of names. Throws SourceChanged or Corruption.
  uint64_t run();

 private:
  // A live record, and the node that it is or points to. A lease has none.
  struct Object {
    const Record* record;
    const Node* node;
    int64_t deadline;  // Its tree's.
  };

  void drop_repeats(std::vector<std::string>& keys);
  void read_page(std::span<const std::string> keys);
  void read_contents(Reader& reader, std::span<const Object> objects);
  void take_scalar(const Object& object, const Piece& record);
  // `targets` has loaded what the piece points to.
  void take_elements(const Object& object, const Piece& piece, Reader& targets);
  void note(int64_t deadline, std::initializer_list<std::string_view> fact);

  // These need `out_`.
  void start_line(const Object& object);
  void write_elements(const Object& object, const Piece& piece, Reader& targets);

  const Space& space_;
  Comparison& comparison_;
  LineWriter* out_;
  Report report_;
  PieceReader pieces_{space_};
  absl::flat_hash_set<std::string> recent_keys_;
  absl::flat_hash_set<std::string> older_keys_;
  std::string last_container_;  // The id of the one that a `more` line would continue.
  uint64_t names_ = 0;
};

}  // namespace tenure::engine::lines
