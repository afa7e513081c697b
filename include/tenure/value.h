#pragma once

#include <tenure/detail/value_parts.h>
#include <tenure/error.h>
#include <tenure/export.h>
#include <tenure/scalars.h>
#include <tenure/type.h>

#include <bit>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenure {

// A scalar, a plain container, a live container, or the mark of an object that is gone. A Value
// does not change once built, so copies share their containers and threads may share a Value.
class TENURE_API Value {
 public:
  // Building a Value of containers or tuples nested more deeply throws LimitExceeded.
  static constexpr int max_depth = 512;
  static constexpr int max_tuple_depth = 32;

  Value() noexcept : bits_(0) {}
  Value(std::nullptr_t) noexcept : Value() {}
  template <std::same_as<bool> T>
  Value(T flag) noexcept : type_(Type::boolean), bits_(flag) {}
  // Throws InvalidArgument outside the range of int64_t. A `char` is neither a number nor text.
  template <detail::Integer T>
  Value(T number) : type_(Type::integer), bits_(static_cast<int64_t>(number)) {
    if (!std::in_range<int64_t>(number)) detail::throw_too_large(static_cast<uint64_t>(number));
  }
  template <detail::OneOf<float, double> T>
  Value(T number) noexcept : type_(Type::real), bits_(std::bit_cast<int64_t>(double{number})) {}
  Value(std::string text) noexcept
      : type_(Type::string), form_(Form::text), text_(std::move(text)) {}
  Value(std::string_view text) : type_(Type::string), form_(Form::text), text_(text) {}
  Value(const char* text);
  Value(Bytes bytes);
  Value(Decimal decimal);
  Value(DateTime datetime);
  Value(Date date);
  Value(Time time);
  Value(Tuple tuple);
  Value(Custom custom);
  Value(Array array);
  Value(Map map);
  Value(ValueSet set);
  // A type of <tenure/standard.h>, a record, or any other type with a Codec.
  template <detail::HasCodec T>
  Value(const T& object) : Value(detail::Convert<T>::to(object)) {}
  explicit Value(detail::Live live);

  Value(const Value& other);
  Value(Value&& other) noexcept { take(other); }
  Value& operator=(Value other) noexcept {
    release();
    take(other);
    return *this;
  }
  ~Value() { release(); }

  // What an element reads as once the object that it pointed to has expired.
  static Value gone();

  // Marks a plain container so that its copies within one write become one child. Any other value
  // comes back as it is.
  static Value shared(Value value);
  // The same for all copies of one shared value, and nullptr for a value that is not shared.
  const void* shared_identity() const { return form_ == Form::shared ? node_ : nullptr; }

  // list, dict and set stand for plain and live containers alike.
  Type type() const { return type_; }
  bool is_null() const { return type_ == Type::null; }
  bool is_scalar() const { return type_ < Type::list; }
  bool is_live() const { return form_ == Form::live; }
  bool is_gone() const { return type_ == Type::gone; }
  // For the library. A program says as<List>(), as<Dict>() or as<Set>().
  const detail::Live* live() const { return is_live() ? &unbox<detail::Live>() : nullptr; }

  // The value as a T: bool, a number, std::string, a scalar class, a plain container, a handle or a
  // type with a Codec. Throws TypeError if it has another type, or if T cannot hold it exactly, and
  // ObjectGone for a handle to what is gone. Strings, scalar classes and plain containers come by
  // reference, except from a temporary.
  template <class T>
  decltype(auto) as() const&;
  template <class T>
  T as() &&;

  // Equal in type and value: 1, 1.0 and true all differ, as do 0.0 and -0.0, and NaN equals NaN.
  // Plain containers compare by content, live ones by the object that they denote.
  friend bool operator==(const Value& left, const Value& right) { return left.equals(right); }

  // A total order. Numbers go by numeric value, then by type, with NaN last; other values go by
  // type, then by value. Throws TypeError for a live container.
  friend std::strong_ordering operator<=>(const Value& left, const Value& right) {
    return left.compare(right);
  }

 private:
  // Which member of the union is in use: bits_, text_, or node_ for the other three.
  enum class Form : uint8_t { bits, text, boxed, shared, live };

  template <class T>
  Value(Type type, int depth, T content);

  template <class T>
  T& unbox() const {
    return static_cast<detail::Box<T>*>(node_)->content;
  }

  void expect(Type type) const {
    if (type_ != type || is_live()) throw_mismatch(type);
  }
  [[noreturn]] void throw_mismatch(Type wanted) const;
  [[noreturn]] void throw_inexact() const;
  int64_t exact_integer() const;
  double exact_real() const;
  bool equals(const Value& other) const;
  std::strong_ordering compare(const Value& other) const;
  int container_depth() const { return is_scalar() ? 0 : depth_; }

  // Moves `other` into this Value, which holds nothing, and leaves it null.
  void take(Value& other) noexcept {
    type_ = std::exchange(other.type_, Type::null);
    form_ = std::exchange(other.form_, Form::bits);
    depth_ = std::exchange(other.depth_, 0);
    if (form_ == Form::bits) {
      bits_ = other.bits_;
    } else if (form_ == Form::text) {
      std::construct_at(&text_, std::move(other.text_));
      std::destroy_at(&other.text_);
    } else {
      node_ = other.node_;
    }
    other.bits_ = 0;
  }

  void release() noexcept {
    if (form_ != Form::bits) release_content();
  }
  void release_content() noexcept;

  Type type_ = Type::null;
  Form form_ = Form::bits;
  uint16_t depth_ = 0;  // Levels of containers, or of tuples in a tuple.
  union {
    int64_t bits_;
    std::string text_;
    detail::Node* node_;
  };
};

// Writes the value as JSON. A live container, which has no JSON form, appears as <live list>.
TENURE_API std::ostream& operator<<(std::ostream& out, const Value& value);

// A plain list. Braces always list elements: Array{Array{1}} is [[1]]. (Not on clang 19, which
// needs Array{Value(Array{1})}: see TENURE_ACCEPT_FLAT_BRACES.)
class TENURE_API Array : public detail::Items<Array, Value> {
 public:
  using iterator = std::vector<Value>::iterator;

  Array() = default;
  Array(std::initializer_list<Value> elements) : Items(elements) {}
  explicit Array(std::vector<Value> elements) : Items(std::move(elements)) {}

  using Items::begin;
  using Items::end;
  iterator begin() { return items_.begin(); }
  iterator end() { return items_.end(); }

  Value& operator[](size_t index) { return items_[index]; }
  const Value& operator[](size_t index) const { return items_[index]; }
  // Throws NotFound.
  const Value& at(size_t index) const;

  void reserve(size_t count) { items_.reserve(count); }
  void push_back(Value element) { items_.push_back(std::move(element)); }
};

// A fixed row of scalars that is itself a scalar, so it can be a key. Anything else in it is a
// TypeError.
class TENURE_API Tuple : public detail::Items<Tuple, Value> {
 public:
  Tuple() = default;
  Tuple(std::initializer_list<Value> fields) : Tuple(std::vector<Value>(fields)) {}
  explicit Tuple(std::vector<Value> fields);

  const Value& operator[](size_t index) const { return items_[index]; }
};

// A plain dict, sorted by key. A key that is not a scalar is a TypeError.
class TENURE_API Map : public detail::Items<Map, std::pair<Value, Value>> {
 public:
  Map() = default;
  Map(std::initializer_list<value_type> entries) : Map(std::vector<value_type>(entries)) {}
  // The entries may come in any order; of equal keys the last wins. O(n log n).
  explicit Map(std::vector<value_type> entries);

  // end() if the key is absent.
  const_iterator find(const Value& key) const;
  bool contains(const Value& key) const { return find(key) != end(); }
  // Throws NotFound.
  const Value& at(const Value& key) const;

  // Both move the entries after the key, so build a large Map from a vector. erase() says whether
  // the key was there.
  void insert_or_assign(Value key, Value value);
  bool erase(const Value& key);
};

// A plain set, sorted. A member that is not a scalar is a TypeError.
class TENURE_API ValueSet : public detail::Items<ValueSet, Value> {
 public:
  ValueSet() = default;
  ValueSet(std::initializer_list<Value> members) : ValueSet(std::vector<Value>(members)) {}
  // The members may come in any order, and may repeat. O(n log n).
  explicit ValueSet(std::vector<Value> members);

  bool contains(const Value& member) const;

  // Says whether the member is new. Moves the members after it, so build a large set from a vector.
  bool insert(Value member);
};

template <class T>
decltype(auto) Value::as() const& {
  if constexpr (std::same_as<T, Value>) {
    return *this;
  } else if constexpr (std::same_as<T, bool>) {
    expect(Type::boolean);
    return bits_ != 0;
  } else if constexpr (detail::Integer<T>) {
    const int64_t number = type_ == Type::integer ? bits_ : exact_integer();
    if (!std::in_range<T>(number)) throw_inexact();
    return static_cast<T>(number);
  } else if constexpr (std::floating_point<T>) {
    const double number = type_ == Type::real ? std::bit_cast<double>(bits_) : exact_real();
    if (std::same_as<T, float> && !detail::fits_float(number)) throw_inexact();
    return static_cast<T>(number);
  } else if constexpr (std::same_as<T, std::string>) {
    expect(Type::string);
    return static_cast<const std::string&>(text_);
  } else if constexpr (detail::Boxed<T>) {
    expect(detail::boxed_type<T>);
    return std::as_const(unbox<T>());
  } else {
    return detail::Convert<T>::from(*this);
  }
}

template <class T>
T Value::as() && {
  if constexpr (std::same_as<T, std::string>) {
    expect(Type::string);
    return std::move(text_);
  } else if constexpr (detail::Boxed<T>) {
    expect(detail::boxed_type<T>);
    const Value owner = std::move(*this);
    if (owner.node_->has_one_owner()) return std::move(owner.unbox<T>());
    return owner.unbox<T>();
  } else {
    return std::as_const(*this).template as<T>();
  }
}

}  // namespace tenure
