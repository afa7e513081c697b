#pragma once

// Copies the objects of one namespace, and compares the two sides, a page at a time.
//
// Nothing is remembered about a key, so that memory stays bounded: the target is the record of what
// the source held, and a change shows as a difference. A difference in a tree whose deadline has
// passed on either side is expiry, not a change.

#include "copy/live_keys.h"

#include <deque>

namespace tenure::engine {

class NamespaceCopy {
 public:
  // Told how many more keys are done, which may be none.
  using Report = std::function<void(size_t)>;

  // `shift` is how far the target's clock is ahead of the source's.
  NamespaceCopy(const Space& from, const Space& to, Millis shift, Report report)
      : from_(from), to_(to), shift_(shift.count()), report_(std::move(report)) {}

  // These two take a page of the source's keys.
  void copy(std::span<const LiveKey> keys);
  // Throws SourceChanged.
  void verify(std::span<const LiveKey> keys);

  // Takes a page of the target's keys. Throws SourceChanged. Leaves garbage on the target where a
  // tree expired halfway.
  void require_in_source(std::span<const LiveKey> copied) const;

 private:
  using Step = void (NamespaceCopy::*)(std::span<const Piece>) const;

  void for_each_piece(std::span<const LiveKey> keys, Step step);
  // Makes a record what the target is to hold. `texts` keeps what it has to write anew.
  void translate(Piece& record, std::deque<std::string>& texts) const;
  void write(std::span<const Piece> pieces) const;
  void compare(std::span<const Piece> pieces) const;
  // Throws SourceChanged unless this deadline, on the source's clock, has passed.
  void require_expired(const LiveKey& key, std::optional<int64_t> deadline) const;

  const Space& from_;
  const Space& to_;
  int64_t shift_;
  Report report_;
  PieceReader reader_{from_};
};

}  // namespace tenure::engine
