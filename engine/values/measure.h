#pragma once

// Finds how large values are without expanding them. Copies of a Value share their content, so a
// few bytes can stand for more elements than any memory holds; this takes time in proportion to the
// bytes. Its results stop growing at a number far past every limit.

#include <tenure/value.h>

#include <absl/container/flat_hash_map.h>

#include <cstddef>

namespace tenure::engine {

// The values must outlive it.
class Measure {
 public:
  // Adds a value that is no element itself, such as a key or what a name is assigned.
  void add(const Value& value);
  // Adds a value as an element.
  void add_element(const Value& value);
  void add_contents(const Array& array);
  void add_contents(const Map& map);

  // At all levels, where a shared container counts each time that it appears.
  size_t elements() const { return elements_; }
  // Of those, the ones in a further copy of a container that is not tiny.
  size_t repeated_elements() const { return repeated_elements_; }
  // The bytes after the type's name in the stored text of the longest string, bytes, custom value
  // or tuple, and of the longest tuple.
  size_t longest_scalar() const { return longest_scalar_; }
  size_t longest_tuple() const { return longest_tuple_; }

 private:
  template <class Container>
  void add_container(const Container& container);
  void add_contents(const ValueSet& set);
  size_t payload_bytes(const Value& scalar);
  size_t payload_bytes(const Tuple& tuple);
  size_t text_bytes(const Value& scalar);

  // By address: the elements in a container, or the bytes in a tuple.
  absl::flat_hash_map<const void*, size_t> known_;
  size_t elements_ = 0;
  size_t repeated_elements_ = 0;
  size_t longest_scalar_ = 0;
  size_t longest_tuple_ = 0;
};

}  // namespace tenure::engine
