#pragma once

// One reading of a namespace's objects, for an export.
//
// The first reading writes the lines, and the second only compares. A container's `rev` changes
// with its elements, and is read before them the first time. So if the readings agree, the lines
// show the instant between them.

#include "copy/lines/comparison.h"
#include "copy/lines/object_printer.h"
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
  void drop_repeats(std::vector<std::string>& keys);
  void read_page(std::span<const std::string> keys);
  void read_contents(Reader& reader, std::span<const LiveObject> objects);
  void take_scalar(const LiveObject& object, const Piece& record);
  // `reader` has loaded what the piece points to.
  void take_elements(const LiveObject& object, const Piece& piece, Reader& reader);
  void note(int64_t deadline, std::initializer_list<std::string_view> fact);

  const Space& space_;
  Comparison& comparison_;
  LineWriter* out_;
  std::optional<ObjectPrinter> printer_;  // For the current page, if there is `out_`.
  Report report_;
  PieceReader pieces_{space_};
  absl::flat_hash_set<std::string> recent_keys_;
  absl::flat_hash_set<std::string> older_keys_;
  uint64_t names_ = 0;
};

}  // namespace tenure::engine::lines
