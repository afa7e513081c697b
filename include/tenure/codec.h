#pragma once

// Stores a type of your own. Specialise Codec<T>, before T's first use as a Value, in one of these
// forms; Value(object) and value.as<T>() then work wherever a built-in type does.
//
//   A scalar      static constexpr std::string_view name = "colour";
//                 static std::string encode(const T&);   Equal objects give equal bytes.
//                 static T decode(std::string_view);
//
//   A container   static constexpr std::string_view name = "counter";
//                 static Map encode(const T&);           Or Array, in both.
//                 static T decode(const Map&);           Gets one snapshot of all levels.
//
//   Another spelling of built-in values, which has no name
//                 static Value encode(const T&);
//                 static T decode(const Value&);         The value may be live.
//
// A name follows the rules of Custom. Tenure keeps "duration", "table", "series" and all that start
// with "tenure." for its own types. A container type is stored as a plain dict or list that carries
// its name as a mark, so it needs no code for references or lifetimes.

#include <tenure/dict.h>
#include <tenure/export.h>
#include <tenure/list.h>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tenure {

// A dict's mark is the type's name at this key. A list's is an extra first element.
inline constexpr std::string_view type_key = "__type__";

// Adds the mark. Throws InvalidArgument for a bad name, or if the map already has `type_key`.
TENURE_API Map marked(std::string_view name, Map content);
TENURE_API Array marked(std::string_view name, const Array& content);

// Takes the mark off. Throws TypeError unless it is `name`.
TENURE_API Map unmarked(std::string_view name, Map content);
TENURE_API Array unmarked(std::string_view name, const Array& content);

// Throws TypeError unless `found`, which was read at a dict's `type_key`, is `name`.
TENURE_API void expect_mark(std::string_view name, const std::optional<Value>& found);

namespace detail {
TENURE_API void expect_list_mark(std::string_view name, const std::optional<Value>& first);
}  // namespace detail

// The base of a container type's live handle, which value.as<Handle>() makes after checking the
// mark. It has Object's lifetimes and locks, and storing it makes an alias or a reference.
template <class Content>
  requires detail::OneOf<Content, Dict, List>
class TypedHandle : public Object {
 public:
  TypedHandle(std::string_view type, const Value& value) : Object(value.as<Content>()) {
    if constexpr (std::same_as<Content, Dict>) {
      expect_mark(type, content().find(type_key));
    } else {
      detail::expect_list_mark(type, content().find(0));
    }
  }

  operator Value() const { return content(); }

 protected:
  // The stored container, mark included.
  Content content() const { return Content(handle()); }
};

namespace detail {

// Called while handling an exception. Rethrows it, and if it is a TypeError or InvalidArgument,
// puts `key` at the front of the path in its message.
[[noreturn]] TENURE_API void rethrow_within(const Value& key);

// The payload of a Custom of the type `name`. Throws TypeError for any other value.
TENURE_API const std::string& payload_of(std::string_view name, const Value& value);

template <class T>
concept Named = requires { std::string_view(Codec<T>::name); };

// Custom takes these names, so that any process can copy a value of a later release's type.
constexpr bool is_reserved_type_name(std::string_view name) {
  return name.starts_with("tenure.") || name == "duration" || name == "table" || name == "series";
}

// Whether the type's Codec is Tenure's own, and so may have such a name.
template <class T>
inline constexpr bool is_built_in = false;

template <class T>
concept HasReservedName = Named<T> && !is_built_in<T> && is_reserved_type_name(Codec<T>::name);

template <class T>
using Encoded = std::remove_cvref_t<decltype(Codec<T>::encode(std::declval<const T&>()))>;

template <class T>
concept OwnHandle =
    std::derived_from<T, TypedHandle<Dict>> || std::derived_from<T, TypedHandle<List>>;

// Reads a live container at one instant. Any other value comes back as it is.
inline Value plain(const Value& value) {
  return value.is_live() ? value.as<Object>().snapshot() : value;
}

template <class T>
  requires requires { &Codec<T>::decode; } || HasCodec<T>
struct Convert<T> {
  static_assert(!HasReservedName<T>, "This Codec's name is reserved for a type of Tenure's own.");

  static Value to(const T& object) {
    if constexpr (!Named<T>) {
      static_assert(std::same_as<Encoded<T>, Value>,
                    "A Codec needs a `name`, unless its encode() returns a tenure::Value.");
      return Codec<T>::encode(object);
    } else if constexpr (std::same_as<Encoded<T>, std::string>) {
      return Custom(std::string(Codec<T>::name), Codec<T>::encode(object));
    } else {
      static_assert(OneOf<Encoded<T>, Map, Array>,
                    "A named Codec's encode() returns std::string, tenure::Map or tenure::Array.");
      return marked(Codec<T>::name, Codec<T>::encode(object));
    }
  }

  static T from(const Value& value) {
    if constexpr (!Named<T>) {
      return Codec<T>::decode(value);
    } else if constexpr (std::same_as<Encoded<T>, std::string>) {
      return Codec<T>::decode(payload_of(Codec<T>::name, value));
    } else {
      return Codec<T>::decode(unmarked(Codec<T>::name, plain(value).template as<Encoded<T>>()));
    }
  }
};

template <OwnHandle T>
struct Convert<T> {
  static_assert(std::constructible_from<T, const Value&>,
                "A live handle needs a constructor from const tenure::Value&.");

  static T from(const Value& value) { return T(value); }
};

}  // namespace detail
}  // namespace tenure
