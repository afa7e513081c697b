#pragma once

// Finishes a namespace whose objects an import has stored: it counts referrers and tracks trees as
// any write does, and refuses input that would break a rule of ownership.
//
// An object may be missing because it expired during the export, since, or just now. Each note says
// from when that is possible, and what is left of such a tree is garbage.

#include "copy/lines/notes.h"
#include "copy/lines/reader.h"
#include "graph/transaction.h"

#include <functional>

namespace tenure::engine::lines {

class Linker {
 public:
  // Told how many more references are done, which may be none.
  using Report = std::function<void(size_t)>;

  Linker(const Space& space, const LineReader& input, int64_t exported_at, Report report)
      : space_(space),
        keys_(space.keys()),
        notes_(keys_),
        input_(input),
        report_(std::move(report)),
        expired_until_(exported_at) {}

  // Throws InvalidArgument, naming a line. Returns whether expiry has left garbage to collect.
  bool run();

 private:
  void for_each_page(const std::string& list, absl::FunctionRef<void(std::span<const Note>)> visit);
  void link(std::span<const Note> references);
  void link_slot(Transaction& txn, const Note& note, Node& holder, Node& target);
  void check(std::span<const Note> needs);
  // Refuses the input, unless expiry explains the problem.
  void excuse(const Note& note, std::string_view problem);

  const Space& space_;
  const Keys& keys_;
  NoteKeys notes_;
  const LineReader& input_;
  Report report_;
  int64_t expired_until_;
  bool has_garbage_ = false;
  bool may_have_cycle_ = false;
};

}  // namespace tenure::engine::lines
