#pragma once

#include <tenure/container.h>
#include <tenure/export.h>
#include <tenure/pages.h>
#include <tenure/path.h>

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <stop_token>

namespace tenure {

// A live list. A negative index counts from the end; one outside the list throws NotFound. Scalars
// are read as values and nested containers as live handles.
class TENURE_API List : public Container {
 public:
  enum class End : uint8_t { front, back };

  explicit List(std::shared_ptr<engine::Handle> handle)
      : Container(std::move(handle), Type::list) {}

  // get() throws NotFound where find() gives none. The ends take O(1), and the middle O(size).
  Value get(int64_t index) const;
  std::optional<Value> find(int64_t index) const;
  void set(int64_t index, const Value& value) const;
  Path operator[](int64_t index) const;

  // The nested container at `index`. Throws TypeError if something else is there.
  List list(int64_t index) const;
  Dict dict(int64_t index) const;
  Set set_of(int64_t index) const;

  // The elements from `start` up to but not including `stop`, both clamped to the list.
  Array slice(int64_t start, int64_t stop = std::numeric_limits<int64_t>::max()) const;
  // One level: nested containers stay live.
  Array shallow_copy() const;
  // Plain, at all levels, of one instant.
  Array snapshot() const;

  // These return the new size. Scalars take one round trip, and writers do not conflict.
  size_t push_back(const Value& value) const;
  size_t push_front(const Value& value) const;
  size_t extend(const Array& values) const;

  // Inserts before `index`; size() appends. This and erase() are O(size).
  void insert(int64_t index, const Value& value) const;
  void erase(int64_t index) const;

  // Removes and returns an element, or none if the list is empty. A nested container comes back as
  // a snapshot. O(size of the element).
  std::optional<Value> pop_back() const;
  std::optional<Value> pop_front() const;

  // Moves an element into a list of the same namespace, which may be this one, and returns it as it
  // is there: a nested container stays live. None if this list is empty.
  std::optional<Value> move_to(const List& other, End from = End::front, End to = End::back) const;

  // The same three, waiting for an element until `timeout` of real time has passed or a stop is
  // requested. They give none then.
  std::optional<Value> wait_pop_back(Millis timeout, const std::stop_token& stop = {}) const;
  std::optional<Value> wait_pop_front(Millis timeout, const std::stop_token& stop = {}) const;
  std::optional<Value> wait_move_to(const List& other, Millis timeout,
                                    const std::stop_token& stop = {}, End from = End::front,
                                    End to = End::back) const;

  // A plain container matches by content, and a live one by identity. remove() takes the first
  // match and returns whether there was one. O(size).
  bool remove(const Value& value) const;
  bool contains(const Value& value) const { return index_of(value).has_value(); }
  size_t count(const Value& value) const;
  std::optional<size_t> index_of(const Value& value) const;

  void swap(int64_t first, int64_t second) const;
  // These two rewrite the list, so they throw LimitExceeded past 1 million elements.
  void reverse() const;
  // A stable sort, in Value's order or by `less`, which sees nested containers as snapshots and may
  // be asked more than once. They keep their identity.
  void sort(const std::function<bool(const Value&, const Value&)>& less = nullptr) const;

  // Reads a page at a time by index, so elements that move meanwhile can be missed or repeated.
  PageIterator<Value> begin() const;
  static std::default_sentinel_t end() { return {}; }
};

template <>
struct TENURE_API detail::Convert<List> {
  static List from(const Value& value);
};

}  // namespace tenure
