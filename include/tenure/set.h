#pragma once

#include <tenure/container.h>
#include <tenure/export.h>
#include <tenure/pages.h>

#include <optional>

namespace tenure {

// A live set. Members are scalars, equal when type and value are; anything else is a TypeError. A
// call for one member is O(1).
class TENURE_API Set : public Container {
 public:
  explicit Set(std::shared_ptr<engine::Handle> handle) : Container(std::move(handle), Type::set) {}

  // These two return whether the set changed.
  bool insert(const Value& member) const;
  bool erase(const Value& member) const;
  // Removes and returns any member, or none if the set is empty.
  std::optional<Value> pop() const;
  bool contains(const Value& member) const;

  // `other` is a ValueSet or a live Set, else TypeError. One in the same namespace is read at the
  // same instant.
  ValueSet union_with(const Value& other) const;
  ValueSet intersection_with(const Value& other) const;
  ValueSet difference_with(const Value& other) const;
  ValueSet symmetric_difference_with(const Value& other) const;

  // The same four, in place. They throw LimitExceeded if `other` has over 1 million members.
  void unite(const Value& other) const;
  void intersect(const Value& other) const;
  void subtract(const Value& other) const;
  void symmetric_subtract(const Value& other) const;

  // All members at one instant. A set has one level, so the two are the same.
  ValueSet shallow_copy() const { return snapshot(); }
  ValueSet snapshot() const;

  // Reads a page at a time, in no order. Yields once each member that is there throughout.
  PageIterator<Value> begin() const;
  static std::default_sentinel_t end() { return {}; }
};

template <>
struct TENURE_API detail::Convert<Set> {
  static Set from(const Value& value);
};

}  // namespace tenure
