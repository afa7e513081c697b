#pragma once

#include <tenure/container.h>
#include <tenure/export.h>
#include <tenure/pages.h>
#include <tenure/path.h>

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace tenure {

// A live dict. Keys are scalars, equal when type and value are. Any other key is a TypeError.
// Scalars are read as values and nested containers as live handles. A call for one key is O(1),
// plus the size of a container that it stores, replaces or removes.
class TENURE_API Dict : public Container {
 public:
  using Item = std::pair<Value, Value>;

  // What change_if requires, and what it does then.
  struct Change {
    Map if_equal = {};     // These keys hold these scalars, or containers with these snapshots,
    Array if_absent = {};  // and these keys are not there.
    Map set = {};
    Array erase = {};
  };

  explicit Dict(std::shared_ptr<engine::Handle> handle)
      : Container(std::move(handle), Type::dict) {}

  // get() throws NotFound where find() gives none.
  Value get(const Value& key) const;
  std::optional<Value> find(const Value& key) const;
  // Reads all the keys at one instant. Scalars take one round trip.
  std::vector<std::optional<Value>> get_many(const Array& keys) const;
  bool contains(const Value& key) const;
  Path operator[](const Value& key) const;

  // The nested container at `key`. Throws TypeError if something else is there.
  List list(const Value& key) const;
  Dict dict(const Value& key) const;
  Set set_of(const Value& key) const;

  void set(const Value& key, const Value& value) const;
  // Returns whether it stored the value.
  bool set_if_absent(const Value& key, const Value& value) const;
  // Sets every key of `items`.
  void merge(const Map& items) const;
  // Makes the whole change if all its conditions hold, and returns whether they did. Scalars take
  // one round trip. Throws InvalidArgument if a key is both set and erased.
  bool change_if(const Change& change) const;
  // Returns the new value; an absent key counts as zero. Throws TypeError unless the value is an
  // integer, and InvalidArgument on overflow.
  int64_t increment(const Value& key, int64_t by = 1) const;

  // Returns whether the key was there.
  bool erase(const Value& key) const;
  // Removes and returns a value, or none if the key is absent. A nested container comes back as a
  // snapshot.
  std::optional<Value> pop(const Value& key) const;

  // These five read the whole dict at one instant, and sort it by key.
  Array keys() const;
  Array values() const;
  std::vector<Item> items() const;
  // One level: nested containers stay live.
  Map shallow_copy() const;
  // Plain, at all levels.
  Map snapshot() const;

  // Reads a page at a time, in no order. Yields once each item that is there throughout.
  PageIterator<Item> begin() const;
  static std::default_sentinel_t end() { return {}; }
};

template <>
struct TENURE_API detail::Convert<Dict> {
  static Dict from(const Value& value);
};

}  // namespace tenure
