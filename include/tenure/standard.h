#pragma once

// Converts the standard library's types both ways, nested to any depth.
//
//   vector, array         list          optional     null, or its value
//   map, unordered_map    dict          tuple, pair  a Tuple if all are scalars, otherwise a list
//   set, unordered_set    set           chrono       see <tenure/standard_chrono.h>
//
// A live container is read as one snapshot, or one level at a time if handles are asked for. A
// conversion that would lose anything throws TypeError, with the path: "at [2]["x"]: ...".

#include <tenure/codec.h>
#include <tenure/set.h>
#include <tenure/standard_chrono.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace tenure {
namespace detail {

// Whether a T is or holds a live handle, which a snapshot cannot give.
template <class T>
concept HoldsHandles =
    std::derived_from<T, Object> || requires { requires Codec<T>::holds_handles; };

template <class T>
Value to_value(const T& object) {
  static_assert(std::convertible_to<const T&, Value>,
                "Tenure cannot store this element's type. Declare a struct with TENURE_RECORD, or "
                "specialise tenure::Codec. For a vector of Values, use tenure::Array.");
  return object;
}

// As value.as<T>(), but a plain container can also be read from a live one.
template <class T>
T from_value(const Value& value) {
  if constexpr (OneOf<T, Array, Map, ValueSet>) {
    return plain(value).template as<T>();
  } else {
    return value.as<T>();
  }
}

// These two convert the element at `key`, which their errors name.
template <class T>
Value encode_at(const auto& key, const T& object) {
  try {
    return to_value(object);
  } catch (const Error&) {
    rethrow_within(to_value(key));
  }
}

template <class T>
T decode_at(const Value& key, const Value& value) {
  try {
    return from_value<T>(value);
  } catch (const Error&) {
    rethrow_within(key);
  }
}

// A plain container with the elements of `value`, which may be a live one of the type Handle.
template <class Handle, bool keep_handles>
Value contents(const Value& value) {
  if (!value.is_live()) return value;
  const auto handle = value.as<Handle>();
  return keep_handles ? handle.shallow_copy() : handle.snapshot();
}

inline void expect_length(size_t wanted, size_t found) {
  if (found == wanted) return;
  throw TypeError("expected " + std::to_string(wanted) + " elements, found " +
                  std::to_string(found));
}

// Keys that differ on one side may be equal on the other, as 1 and 1.0 are in a std::set<int>.
inline constexpr const char* merged_keys = "two keys or members would become one";

[[noreturn]] inline void throw_repeated(const Value& key) {
  try {
    throw TypeError(merged_keys);
  } catch (const Error&) {
    rethrow_within(key);
  }
}

template <class Sequence>
struct SequenceCodec {
  using Handle = List;
  using Element = typename Sequence::value_type;
  static constexpr bool holds_handles = HoldsHandles<Element>;

  // Not for vector<Value>, or std::vector<Value>{other} would stop being a copy.
  static Value encode(const Sequence& sequence)
    requires(!std::same_as<Sequence, std::vector<Value>>)
  {
    Array array;
    array.reserve(sequence.size());
    for (size_t i = 0; i < sequence.size(); ++i)
      array.push_back(encode_at<Element>(i, sequence[i]));
    return array;
  }

  static Sequence decode(const Value& value) {
    const Value list = contents<List, holds_handles>(value);
    const auto& array = list.as<Array>();
    Sequence sequence{};
    if constexpr (requires { sequence.reserve(0); }) {
      sequence.reserve(array.size());
      for (const Value& element : array) {
        sequence.push_back(decode_at<Element>(sequence.size(), element));
      }
    } else {
      expect_length(sequence.size(), array.size());
      for (size_t i = 0; i < array.size(); ++i) sequence[i] = decode_at<Element>(i, array[i]);
    }
    return sequence;
  }
};

template <class Mapping>
struct MappingCodec {
  using Handle = Dict;
  using Mapped = typename Mapping::mapped_type;
  static constexpr bool holds_handles = HoldsHandles<Mapped>;

  static Value encode(const Mapping& mapping) {
    std::vector<Map::value_type> entries;
    entries.reserve(mapping.size());
    for (const auto& [key, mapped] : mapping) {
      entries.emplace_back(to_value(key), encode_at(key, mapped));
    }
    Map map(std::move(entries));
    if (map.size() != mapping.size()) throw TypeError(merged_keys);
    return map;
  }

  static Mapping decode(const Value& value) {
    const Value dict = contents<Dict, holds_handles>(value);
    Mapping mapping;
    for (const auto& [key, mapped] : dict.as<Map>()) {
      auto own_key = decode_at<typename Mapping::key_type>(key, key);
      const bool is_new =
          mapping.emplace(std::move(own_key), decode_at<Mapped>(key, mapped)).second;
      if (!is_new) throw_repeated(key);
    }
    return mapping;
  }
};

template <class Members>
struct MembersCodec {
  using Handle = Set;

  static Value encode(const Members& members) {
    std::vector<Value> values;
    values.reserve(members.size());
    for (const auto& member : members) values.push_back(to_value(member));
    ValueSet set(std::move(values));
    if (set.size() != members.size()) throw TypeError(merged_keys);
    return set;
  }

  static Members decode(const Value& value) {
    const Value set = contents<Set, false>(value);
    Members members;
    for (const Value& member : set.as<ValueSet>()) {
      const bool is_new =
          members.insert(decode_at<typename Members::key_type>(member, member)).second;
      if (!is_new) throw_repeated(member);
    }
    return members;
  }
};

template <class Row, class... Fields>
struct RowCodec {
  static constexpr bool holds_handles = (HoldsHandles<Fields> || ...);

  // Not for a Map's own entries, which braces must not turn into keys.
  static Value encode(const Row& row)
    requires(!std::same_as<Row, Map::value_type>)
  {
    auto fields = [&]<size_t... index>(std::index_sequence<index...>) {
      return std::vector<Value>{encode_at(index, std::get<index>(row))...};
    }(std::index_sequence_for<Fields...>());
    if (std::ranges::all_of(fields, &Value::is_scalar)) return Tuple(std::move(fields));
    return Array(std::move(fields));
  }

  static Row decode(const Value& value) {
    if (value.type() == Type::tuple) return from_fields(value.as<Tuple>());
    return from_fields(contents<List, holds_handles>(value).template as<Array>());
  }

 private:
  static Row from_fields(const auto& fields) {
    expect_length(sizeof...(Fields), fields.size());
    return [&]<size_t... index>(std::index_sequence<index...>) {
      return Row{decode_at<Fields>(index, fields[index])...};
    }(std::index_sequence_for<Fields...>());
  }
};

}  // namespace detail

template <class T, class Allocator>
struct Codec<std::vector<T, Allocator>> : detail::SequenceCodec<std::vector<T, Allocator>> {};

template <class T, size_t length>
struct Codec<std::array<T, length>> : detail::SequenceCodec<std::array<T, length>> {};

template <class... Parameters>
struct Codec<std::map<Parameters...>> : detail::MappingCodec<std::map<Parameters...>> {};

template <class... Parameters>
struct Codec<std::unordered_map<Parameters...>>
    : detail::MappingCodec<std::unordered_map<Parameters...>> {};

template <class... Parameters>
struct Codec<std::set<Parameters...>> : detail::MembersCodec<std::set<Parameters...>> {};

template <class... Parameters>
struct Codec<std::unordered_set<Parameters...>>
    : detail::MembersCodec<std::unordered_set<Parameters...>> {};

template <class... Fields>
struct Codec<std::tuple<Fields...>> : detail::RowCodec<std::tuple<Fields...>, Fields...> {};

template <class First, class Second>
struct Codec<std::pair<First, Second>> : detail::RowCodec<std::pair<First, Second>, First, Second> {
};

template <class T>
struct Codec<std::optional<T>> {
  static constexpr bool holds_handles = detail::HoldsHandles<T>;

  // Not for what find() returns, or an absent name would be stored as null unnoticed.
  static Value encode(const std::optional<T>& optional)
    requires(!std::same_as<T, Value>)
  {
    if (!optional) return {};
    Value value = detail::to_value(*optional);
    if (value.is_null()) throw TypeError("an optional that holds null would read back as empty");
    return value;
  }

  static std::optional<T> decode(const Value& value) {
    if (value.is_null()) return std::nullopt;
    return std::optional<T>(std::in_place, detail::from_value<T>(value));
  }
};

}  // namespace tenure
