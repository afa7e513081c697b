#pragma once

// Reads a namespace's objects for an export, twice, a page at a time.
//
// The first reading writes the lines, and the second only compares. A container's `rev` changes
// with its elements, and is read before them the first time. So if the readings agree, the lines
// show the instant between them.
//
// A lease's holder renews it however idle it is. So a lease and its objects keep the first deadline
// that was read for any of them, as if the holder had stopped then.

#include "copy/lines/comparison.h"
#include "copy/lines/object_printer.h"
#include "copy/live_keys.h"
#include "graph/reader.h"

#include <absl/container/flat_hash_map.h>

#include <functional>

namespace tenure::engine::lines {

class NamespaceExport {
 public:
  // Told how many more objects are done, which may be none.
  using Report = std::function<void(size_t)>;

  NamespaceExport(const Space& space, Comparison& comparison, Report report)
      : space_(space), comparison_(comparison), report_(std::move(report)) {}

  // Takes the names of records. `out` is null for the second reading. Returns how many are names of
  // live objects, and not anonymous. Throws SourceChanged or Corruption.
  uint64_t read(std::span<const std::string> records, LineWriter* out);

 private:
  uint64_t read_page(std::span<const std::string> records, LineWriter* out);
  void read_contents(Reader& reader, std::span<const LiveObject> objects);
  void take_scalar(const LiveObject& object, const Piece& record);
  // `reader` has loaded what the piece points to.
  void take_elements(const LiveObject& object, const Piece& piece, Reader& reader);
  // Of a root, a scalar or a lease.
  int64_t deadline_of(const Record& root);
  void note(int64_t deadline, std::initializer_list<std::string_view> fact);

  const Space& space_;
  Comparison& comparison_;
  std::optional<ObjectPrinter> printer_;  // During a page of the first reading.
  Report report_;
  PieceReader pieces_{space_};
  absl::flat_hash_map<std::string, int64_t> lease_deadlines_;  // By the lease's name.
};

}  // namespace tenure::engine::lines
