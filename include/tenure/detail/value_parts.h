#pragma once

// What <tenure/value.h> is built from.

#include <tenure/export.h>
#include <tenure/scalars.h>
#include <tenure/type.h>

#include <atomic>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

namespace tenure {

class Array;
class Map;
class Tuple;
class ValueSet;

// Specialised to store a further type: see <tenure/codec.h>.
template <class T>
struct Codec;

namespace engine {
class Handle;
}  // namespace engine

namespace detail {

// A live container inside a Value.
struct Live {
  std::shared_ptr<engine::Handle> handle;
  Type type = Type::null;
  bool loose = false;  // Made by tenure::ref.
};

TENURE_API bool same_object(const Live& left, const Live& right);

// Specialised with `static T from(const Value&)` for each further T that Value::as<T>() gives,
// and with `static Value to(const T&)` as well for one that has a Codec.
template <class T>
struct Convert {
  static_assert(!std::same_as<T, T>,
                "Tenure cannot read this type. Include <tenure/standard.h> for a standard type, "
                "declare a struct with TENURE_RECORD, or specialise tenure::Codec.");
};

template <class T>
concept HasCodec = requires(const T& object) { Codec<T>::encode(object); };

template <class T, class... Choices>
concept OneOf = (std::same_as<T, Choices> || ...);

template <class T>
concept Integer = std::integral<T> && sizeof(T) <= sizeof(int64_t) &&
                  !OneOf<T, bool, char, wchar_t, char8_t, char16_t, char32_t>;

[[noreturn]] TENURE_API void throw_too_large(uint64_t number);
TENURE_API bool fits_float(double number);

// The Type of each class that a Value keeps on the heap.
template <class T>
inline constexpr Type boxed_type = std::same_as<T, Bytes>      ? Type::bytes
                                   : std::same_as<T, Decimal>  ? Type::decimal
                                   : std::same_as<T, DateTime> ? Type::datetime
                                   : std::same_as<T, Date>     ? Type::date
                                   : std::same_as<T, Time>     ? Type::time
                                   : std::same_as<T, Tuple>    ? Type::tuple
                                   : std::same_as<T, Custom>   ? Type::custom
                                   : std::same_as<T, Array>    ? Type::list
                                   : std::same_as<T, Map>      ? Type::dict
                                   : std::same_as<T, ValueSet> ? Type::set
                                                               : Type::null;

template <class T>
concept Boxed = boxed_type<T> != Type::null;

// The heap part of a Value. It counts its own owners because shared_ptr cannot tell, without a
// race, that the content is free to be moved out.
struct Node {
  virtual ~Node() = default;
  bool has_one_owner() const { return owners.load(std::memory_order_acquire) == 1; }

  std::atomic<size_t> owners = 1;
};

template <class T>
struct Box final : Node {
  explicit Box(T value) : content(std::move(value)) {}

  T content;
};

// The reading side of the plain containers. Only containers of one kind compare.
template <class Container, class Item>
class Items {
 public:
  using value_type = Item;
  using const_iterator = typename std::vector<Item>::const_iterator;

  size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  const_iterator begin() const { return items_.begin(); }
  const_iterator end() const { return items_.end(); }

  friend bool operator==(const Container& left, const Container& right) {
    return left.items_ == right.items_;
  }
  friend std::strong_ordering operator<=>(const Container& left, const Container& right) {
    return left.items_ <=> right.items_;
  }
  // GoogleTest would otherwise list the first few items, and all kinds of container alike.
  friend void PrintTo(const Container& container, std::ostream* out) { *out << container; }

 private:
  friend Container;

  Items() = default;
  explicit Items(std::vector<Item> items) : items_(std::move(items)) {}

  std::vector<Item> items_;
};

// Clang before version 20 reads Array{Array{1}} as a copy, which would store [1] for [[1]], and a
// library cannot tell the two apart. Code that always writes Array{Value(Array{1})}, and the same
// for a Tuple, may define TENURE_ACCEPT_FLAT_BRACES to use such a compiler. Linters store nothing.
#if !defined(TENURE_ACCEPT_FLAT_BRACES) && !defined(__clang_analyzer__)
struct BraceProbe {
  struct Element {
    constexpr Element(const BraceProbe& /*probe*/) {}
  };

  constexpr BraceProbe() = default;
  constexpr BraceProbe(std::initializer_list<Element> /*elements*/) : nested(true) {}

  bool nested = false;
};
static_assert(BraceProbe{BraceProbe{}}.nested,
              "This compiler flattens Array{Array{1}} to [1]. Use g++, or clang 20 or newer.");
#endif

}  // namespace detail
}  // namespace tenure
