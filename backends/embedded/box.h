#pragma once

#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include <deque>
#include <memory>

#include "embedded/entry.h"
#include "embedded/name_table.h"

namespace tenure::embedded {

// One piece of a large value, and one row on disk, in one allocation: this header | name | value.
// It never changes; another takes its place.
class Element {
 public:
  struct Deleter {
    void operator()(Element* element) const {
      if (element == nullptr) return;
      free_node(element, sizeof(Element) + element->name_size_ + element->value_size_);
    }
  };
  using Owner = std::unique_ptr<Element, Deleter>;

  static Owner make(const Name& name, std::string_view value);

  std::string_view name() const { return {tail(), name_size_}; }
  std::string_view value() const { return {tail() + name_size_, value_size_}; }
  uint32_t table_hash() const { return hash_; }
  size_t capacity() const { return node_capacity(sizeof(Element) + name_size_ + value_size_); }

  // Set once the running batch has taken it out of its Box.
  bool removed() const { return removed_ != 0; }
  void set_removed(bool removed) { removed_ = removed ? 1 : 0; }

 private:
  const char* tail() const { return reinterpret_cast<const char*>(this + 1); }

  uint32_t hash_ = 0;
  uint32_t name_size_ = 0;
  uint32_t value_size_ : 31 = 0;
  uint32_t removed_ : 1 = 0;
};

// Names a Box's rows on disk. It is never reused.
struct BoxId {
  uint64_t opening = 0;  // Drawn at random each time that the store opens.
  uint64_t serial = 0;

  bool operator==(const BoxId&) const = default;
};

// A large value, as elements that it owns. Every change is an exchange(), so that one log serves
// both to journal a batch and to undo it.
class Box {
 public:
  static std::unique_ptr<Box> make(Type type, BoxId id);

  Box() = default;
  Box(const Box&) = delete;
  Box& operator=(const Box&) = delete;
  virtual ~Box() = default;

  virtual size_t size() const = 0;
  virtual void for_each(absl::FunctionRef<void(const Element&)> visit) const = 0;

  // Puts `in` in the place of `out`, which the caller then owns. With no `out` it inserts, and with
  // no `in` it erases. `index` is the place in a Sequence.
  virtual void exchange(Element* out, Element* in, size_t index) = 0;

  // Frees about `count` elements. After this, only size() and free_some() may be called.
  virtual void free_some(size_t count) = 0;

  // What an element takes, with its share of the box. Zero for null.
  int64_t bytes_of(const Element* element) const {
    return element != nullptr ? static_cast<int64_t>(element->capacity() + element_share) : 0;
  }

  BoxId id;
  int64_t bytes = 0;          // In RAM, with its elements. Whoever calls exchange() keeps it right.
  size_t erasures = 0;        // Each leaves a tombstone on disk.
  uint8_t element_share = 0;  // The bytes that the box itself needs for each element.
  bool cold = false;          // It is a ColdBox.
  // What the running batch has done to it.
  bool created = false;
  bool dropped = false;
};

// Stands for a box whose elements are only on disk.
class ColdBox final : public Box {
 public:
  ColdBox(BoxId box_id, bool is_one_chunk);

  size_t size() const override { return 0; }
  void for_each(absl::FunctionRef<void(const Element&)> /*visit*/) const override {}
  void exchange(Element* out, Element* in, size_t index) override;
  void free_some(size_t /*count*/) override {}

  const bool one_chunk;
  const uint64_t identity;  // Not zero, and no other ColdBox's.
};

// Whether a value is a large string in one row, which can be erased without knowing more.
bool is_one_chunk(const Value& value);

// Elements in order. Their names are Words that rise along the sequence.
template <class Container>
class Sequence final : public Box {
 public:
  ~Sequence() override { free_some(size()); }

  size_t size() const override { return elements_.size(); }
  Element* at(size_t index) const { return elements_[index]; }

  void for_each(absl::FunctionRef<void(const Element&)> visit) const override {
    for (const Element* element : elements_) visit(*element);
  }

  void exchange(Element* out, Element* in, size_t index) override {
    const auto place = elements_.begin() + static_cast<ptrdiff_t>(index);
    if (out == nullptr) {
      elements_.insert(place, in);
    } else if (in == nullptr) {
      elements_.erase(place);
    } else {
      *place = in;
    }
  }

  void free_some(size_t count) override {
    for (; count > 0 && !elements_.empty(); --count, elements_.pop_back()) {
      Element::Deleter()(elements_.back());
    }
  }

 private:
  Container elements_;
};

using ListBox = Sequence<std::deque<Element*>>;
// Chunks named by their offsets. There is one unless the string was appended to.
using StringBox = Sequence<absl::InlinedVector<Element*, 1>>;

// A hash, or a set, whose values are empty.
class TableBox : public Box {
 public:
  ~TableBox() override { table_.dismantle(table_.size(), Element::Deleter()); }

  const NameTable<Element>& table() const { return table_; }
  size_t size() const override { return table_.size(); }
  void for_each(absl::FunctionRef<void(const Element&)> visit) const override;
  void exchange(Element* out, Element* in, size_t index) override;
  void free_some(size_t count) override;

 protected:
  NameTable<Element> table_;
};

// A sorted set: a table of members whose values are scores, and an index of them by rank.
class RankedBox : public TableBox {
 public:
  using Test = absl::FunctionRef<bool(std::string_view member, double score)>;
  using Visit = absl::FunctionRef<void(std::string_view member, double score)>;

  static std::unique_ptr<RankedBox> make();

  // How many members pass a test that holds up to some rank and not after. O(log n).
  virtual size_t count_while(Test test) const = 0;
  virtual void visit_ranks(size_t first, size_t count, Visit visit) const = 0;
};

}  // namespace tenure::embedded
