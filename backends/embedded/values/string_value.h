#pragma once

#include "embedded/transaction.h"

namespace tenure::embedded {

// The string in a slot, small or boxed. An absent key reads as empty. Changes keep the deadline.
// A boxed string is chunks named by their offsets, with no gaps, so that an append or a small write
// changes one row.
class StringValue {
 public:
  StringValue(Transaction& transaction, Slot& slot) : transaction_(transaction), slot_(slot) {}

  size_t size() const;
  std::string_view text() const { return box() == nullptr ? slot_.value.bytes : slice(0, size()); }
  std::string_view slice(size_t offset, size_t length) const;

  // Replaces a value of any type. `text` must outlive the transaction.
  void assign(std::string_view text);
  void append(std::string_view text);
  // Overwrites from `offset` on, after padding the string with zeros if it ends before that.
  void write(size_t offset, std::string_view text);

 private:
  StringBox* box() const { return static_cast<StringBox*>(slot_.value.box); }
  std::string_view join(std::string_view head, std::string_view tail) const;
  size_t chunk_at(size_t offset) const;
  void split_chunk(size_t index);
  // Overwrites as far as one chunk goes, and returns how many bytes that was.
  size_t patch(size_t offset, std::string_view text);
  void put_chunk(Element* out, size_t index, uint64_t offset, std::string_view text);

  Transaction& transaction_;
  Slot& slot_;
};

}  // namespace tenure::embedded
