#pragma once

#include "embedded/transaction.h"

namespace tenure::embedded {

enum class End : uint8_t { front, back };

// The list in a slot, small or boxed. An absent key reads as empty, and erasing the last element
// removes the key. Indexes must be in range. Text that it returns lasts until the next change.
class ListValue {
 public:
  ListValue(Transaction& transaction, Slot& slot) : transaction_(transaction), slot_(slot) {}

  size_t size() const;
  std::string_view at(size_t index) const;
  // Visits up to `count` elements from `first` towards the back, or from `first` places before the
  // back towards the front, while visit(index, text) returns true.
  void walk(End from, size_t first, size_t count,
            absl::FunctionRef<bool(size_t, std::string_view)> visit) const;

  void push(End end, std::string_view text);
  void drop(End end, size_t count);
  void insert(size_t index, std::string_view text);
  void set(size_t index, std::string_view text);
  // The indexes must be in rising order.
  void erase(std::span<const size_t> indexes);

 private:
  ListBox* box() const { return static_cast<ListBox*>(slot_.value.box); }
  // Replaces `count` elements of a small list. Returns false, as Transaction::splice does.
  bool splice(size_t first, size_t count, std::initializer_list<std::string_view> items);
  void move_to_box();
  void rebuild_without(std::span<const size_t> indexes);
  uint64_t position(size_t index) const;
  // A position for an element to be inserted at `index`. It may move the neighbours.
  uint64_t free_position(size_t index);
  void spread_around(size_t index);
  void put(Element* out, size_t index, uint64_t position, std::string_view text);

  Transaction& transaction_;
  Slot& slot_;
};

}  // namespace tenure::embedded
