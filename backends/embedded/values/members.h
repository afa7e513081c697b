#pragma once

#include "embedded/packed.h"
#include "embedded/transaction.h"

namespace tenure::embedded {

// The hash, set or sorted set in a slot, small or boxed, as names with values. A set's values are
// empty, and a sorted set's are scores as Words. An absent key reads as empty, and erasing the last
// member removes the key. Text that it returns lasts until the next change.
class Members {
 public:
  using Visit = absl::FunctionRef<void(std::string_view name, std::string_view value)>;

  Members(Transaction& transaction, Slot& slot, Type type)
      : transaction_(transaction), slot_(slot), type_(type) {}

  size_t size() const;
  std::optional<std::string_view> find(std::string_view name) const;
  bool contains(std::string_view name) const { return find(name).has_value(); }
  void for_each(Visit visit) const;
  // Visits about `count` members, or all of a small value. Cursors start and end at 0.
  uint64_t scan(uint64_t cursor, size_t count, Visit visit) const;
  // The name that a random number picks. There must be one.
  std::string_view pick(uint64_t random) const;

  // These return whether the name was new, and whether it was there.
  bool put(std::string_view name, std::string_view value = {});
  bool erase(std::string_view name);

  // For a sorted set; see RankedBox.
  size_t count_while(RankedBox::Test test) const;
  void visit_ranks(size_t first, size_t count, RankedBox::Visit visit) const;

 private:
  // Where a member is in the packed bytes; if it is not there, their end.
  struct Place {
    size_t begin;
    size_t end;
    std::string_view value;

    bool found() const { return begin != end; }
  };

  TableBox* box() const { return static_cast<TableBox*>(slot_.value.box); }
  size_t items_per_member() const { return type_ == Type::set ? 1 : 2; }
  std::string_view next_value(packed::Reader& reader) const {
    return type_ == Type::set ? std::string_view() : reader.next();
  }
  Place locate(std::string_view name) const;
  bool put_packed(const Place& place, std::string_view name, std::string_view value);
  void move_to_box();

  Transaction& transaction_;
  Slot& slot_;
  Type type_;
};

}  // namespace tenure::embedded
