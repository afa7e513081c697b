#pragma once

// Stores a struct by its fields' names.
//
//   struct Person {
//     std::string name;
//     int age = 0;
//     TENURE_RECORD(Person, "person", name, age);
//   };
//
// Value(person) is one scalar: a Custom whose payload is the fields as JSON. live(person) is a dict
// with a key for each field, which LiveRecord reads and changes in place. as<Person>() reads both.
//
// A field that is not stored reads as it is in Person{}. Stored fields that the struct lacks are
// kept in its member `unknown_fields`, and written back with it. If the struct has a method
// `void validate() const`, that runs before each write, and refuses it by throwing.

#include <tenure/json.h>
#include <tenure/standard.h>

#include <concepts>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

// Goes in the struct's public part, after the fields. It takes the struct, a type name as for a
// Codec, and 1 to 256 fields.
#define TENURE_RECORD(Struct, type_name, ...)                                       \
  static_assert(!::tenure::detail::is_reserved_type_name(type_name),                \
                "This record's name is reserved for a type of Tenure's own.");      \
  using TenureRecord = Struct;                                                      \
  static constexpr std::string_view tenure_name() { return type_name; }             \
  static constexpr auto tenure_fields() {                                           \
    return std::tuple{TENURE_DETAIL_RESCAN_256(TENURE_DETAIL_FIELDS(__VA_ARGS__))}; \
  }                                                                                 \
  ::tenure::Map unknown_fields = {}

// A macro cannot call itself, so each rescan of the text expands one more field.
#define TENURE_DETAIL_FIELDS(field, ...)                \
  ::tenure::detail::Field(#field, &TenureRecord::field) \
      __VA_OPT__(, TENURE_DETAIL_FIELDS_LATER TENURE_DETAIL_CALL(__VA_ARGS__))
#define TENURE_DETAIL_FIELDS_LATER() TENURE_DETAIL_FIELDS
#define TENURE_DETAIL_CALL ()
#define TENURE_DETAIL_RESCAN_256(...) \
  TENURE_DETAIL_RESCAN_64(            \
      TENURE_DETAIL_RESCAN_64(TENURE_DETAIL_RESCAN_64(TENURE_DETAIL_RESCAN_64(__VA_ARGS__))))
#define TENURE_DETAIL_RESCAN_64(...) \
  TENURE_DETAIL_RESCAN_16(           \
      TENURE_DETAIL_RESCAN_16(TENURE_DETAIL_RESCAN_16(TENURE_DETAIL_RESCAN_16(__VA_ARGS__))))
#define TENURE_DETAIL_RESCAN_16(...) \
  TENURE_DETAIL_RESCAN_4(            \
      TENURE_DETAIL_RESCAN_4(TENURE_DETAIL_RESCAN_4(TENURE_DETAIL_RESCAN_4(__VA_ARGS__))))
#define TENURE_DETAIL_RESCAN_4(...) \
  TENURE_DETAIL_RESCAN(             \
      TENURE_DETAIL_RESCAN(TENURE_DETAIL_RESCAN(TENURE_DETAIL_RESCAN(__VA_ARGS__))))
#define TENURE_DETAIL_RESCAN(...) __VA_ARGS__

namespace tenure {

// A struct derived from a record is none, since its own fields would be dropped.
template <class T>
concept Record = std::same_as<typename T::TenureRecord, T>;

namespace detail {

template <class Struct, class T>
struct Field {
  static_assert(!HoldsHandles<T>, "A record's field holds data, not a live handle.");
  static_assert(!std::is_const_v<T>, "A record's field cannot be const.");

  constexpr Field(std::string_view field_name, T Struct::* field)
      : name(field_name), member(field) {}

  std::string_view name;
  T Struct::* member;
};

// The name `validate` is ambiguous in WithValidate<T> if T has it too, even privately.
struct HasValidate {
  int validate;
};
template <class T>
struct WithValidate : T, HasValidate {};

// Any member of that name counts, so one that cannot be called fails to compile and is not skipped.
template <class T>
concept Validated = requires(T record) { record.validate(); } || requires { &T::validate; } ||
                    (!std::is_final_v<T> && !requires { &WithValidate<T>::validate; });

template <Record T>
void for_each_field(const auto& visit) {
  std::apply([&](const auto&... field) { (visit(field), ...); }, T::tenure_fields());
}

// Validates the record and gives its fields, known or not.
template <Record T>
Map fields_of(const T& record) {
  if constexpr (Validated<T>) {
    static_assert(std::is_void_v<decltype(record.validate())>,
                  "validate() returns void, and refuses a record by throwing.");
    record.validate();
  }
  std::vector<Map::value_type> fields(record.unknown_fields.begin(), record.unknown_fields.end());
  for_each_field<T>([&](const auto& field) {
    fields.emplace_back(field.name, encode_at(field.name, record.*field.member));
  });
  return Map(std::move(fields));
}

template <Record T>
T record_from(Map fields) {
  T record{};
  for_each_field<T>([&]<class Struct, class Member>(const Field<Struct, Member>& field) {
    const Value key = field.name;
    const auto stored = fields.find(key);
    if (stored == fields.end()) return;
    record.*field.member = decode_at<Member>(key, stored->second);
    fields.erase(key);
  });
  record.unknown_fields = std::move(fields);
  return record;
}

// Whether `stored` reads as the T that `encoded` was made from. The two may be spelled differently,
// as a live record and a whole one are.
template <class T>
bool is_unchanged(const Value& stored, const Value& encoded) {
  try {
    return stored == encoded || to_value<T>(stored.as<T>()) == encoded;
  } catch (const std::exception&) {
    return false;  // A validator refuses the stored value, and it has accepted the new one.
  }
}

// The name of the field `member`, or "" if the record does not list it.
template <Record T, class Pointer>
constexpr std::string_view field_name(Pointer member) {
  std::string_view name;
  const auto match = [&](const auto& field) {
    if constexpr (std::same_as<decltype(field.member), Pointer>) {
      if (field.member == member) name = field.name;
    }
  };
  std::apply([&](const auto&... field) { (match(field), ...); }, T::tenure_fields());
  return name;
}

// The live handle of a container type, which its Codec names.
template <class T>
struct HandleOf {
  static_assert(
      requires { typename Codec<T>::Handle; },
      "Only a container field is a live child. Its Codec needs `using Handle = ...`.");
  using Type = typename Codec<T>::Handle;
};
template <>
struct HandleOf<Array> : HandleOf<std::vector<Value>> {};
template <>
struct HandleOf<Map> : HandleOf<std::map<Value, Value>> {};
template <>
struct HandleOf<ValueSet> : HandleOf<std::set<Value>> {};

}  // namespace detail

template <Record T>
struct Codec<T> {
  static Value encode(const T& record) {
    return Custom(std::string(T::tenure_name()), to_json(detail::fields_of(record)));
  }

  static T decode(const Value& value) {
    if (value.type() == Type::dict) {
      return detail::record_from<T>(unmarked(T::tenure_name(), detail::plain(value).as<Map>()));
    }
    const std::string& json = detail::payload_of(T::tenure_name(), value);
    return detail::record_from<T>(from_json(json, {.typed = true}).as<Map>());
  }
};

// The record in the form that is stored live.
template <Record T>
Value live(const T& record) {
  return marked(T::tenure_name(), detail::fields_of(record));
}

// A handle to a record that was stored with live(): value.as<LiveRecord<Person>>(). Each method is
// atomic, and throws TypeError once the name that the handle follows holds another type.
template <Record T>
class LiveRecord : public TypedHandle<Dict> {
  template <auto member>
  using FieldType = std::remove_cvref_t<decltype(std::declval<T>().*member)>;

 public:
  explicit LiveRecord(const Value& value) : TypedHandle(T::tenure_name(), value) {}

  // All fields at one instant.
  T load() const { return Codec<T>::decode(content()); }

  // One field: get<&Person::age>(). A scalar takes one round trip.
  template <auto member>
  FieldType<member> get() const {
    const std::optional<Value> stored = find_plain(key<member>());
    if (!stored) return T{}.*member;
    return detail::decode_at<FieldType<member>>(key<member>(), *stored);
  }

  // A scalar takes one round trip. If T has a validator, this is an update().
  template <auto member>
  void set(const std::type_identity_t<FieldType<member>>& value) const {
    if constexpr (detail::Validated<T>) {
      update([&](T& record) { record.*member = value; });
    } else {
      const Dict::Change change = {
          .if_equal = mark(), .set = {{key<member>(), detail::encode_at(key<member>(), value)}}};
      while (!content().change_if(change)) expect_mark(T::tenure_name(), content().find(type_key));
    }
  }

  // Reads the record, calls change(T&), validates the result, and writes the fields that differ,
  // provided that no field has changed meanwhile; otherwise it starts again. Returns the result.
  template <std::invocable<T&> Change>
  T update(const Change& change) const {
    while (true) {
      const Map stored = content().snapshot();
      T record = detail::record_from<T>(unmarked(T::tenure_name(), stored));
      change(record);
      Dict::Change write = {.if_equal = stored};
      const Map fields = detail::fields_of(record);
      detail::for_each_field<T>(
          [&]<class Struct, class Member>(const detail::Field<Struct, Member>& field) {
            const Value& value = fields.at(field.name);
            if (!stored.contains(field.name)) {
              write.if_absent.push_back(field.name);
            } else if (detail::is_unchanged<Member>(stored.at(field.name), value)) {
              return;
            }
            write.set.insert_or_assign(field.name, value);
          });
      if (content().change_if(write)) return record;
    }
  }

  // A container field's own handle: child<&Person::tags>() is a List. If the field is not stored
  // yet, its default is.
  template <auto member>
  auto child() const {
    static_assert(!detail::Validated<T>,
                  "Writes through a child would escape validate(). Use update(), or "
                  "unvalidated_child() for a field that validate() does not look at.");
    return unvalidated_child<member>();
  }

  template <auto member>
  auto unvalidated_child() const {
    using Handle = typename detail::HandleOf<FieldType<member>>::Type;
    const Value name = key<member>();
    while (true) {
      if (const auto stored = find(name)) return detail::decode_at<Handle>(name, *stored);
      const Value initial = detail::encode_at(name, T{}.*member);
      content().change_if({.if_equal = mark(), .if_absent = {name}, .set = {{name, initial}}});
    }
  }

 private:
  template <auto member>
  static Value key() {
    constexpr std::string_view name = detail::field_name<T>(member);
    static_assert(!name.empty(), "This member is not among the fields in TENURE_RECORD.");
    return name;
  }

  static Map mark() { return {{type_key, T::tenure_name()}}; }

  std::optional<Value> find(const Value& name) const {
    auto found = content().get_many({type_key, name});
    expect_mark(T::tenure_name(), found[0]);
    return std::move(found[1]);
  }

  std::optional<Value> find_plain(const Value& name) const {
    const std::optional<Value> found = find(name);
    if (!found) return std::nullopt;
    try {
      return detail::plain(*found);
    } catch (const ObjectGone&) {
      // The field was replaced between the two reads. One snapshot of the record has no such gap.
      const Map fields = unmarked(T::tenure_name(), content().snapshot());
      if (!fields.contains(name)) return std::nullopt;
      return fields.at(name);
    }
  }
};

}  // namespace tenure
