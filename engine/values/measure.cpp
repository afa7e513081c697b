#include "measure.h"

#include "element.h"
#include "number_text.h"

#include <algorithm>

namespace tenure::engine {
namespace {

constexpr size_t past_all_limits = size_t{1} << 60U;
// Anything smaller is measured again, so that an ordinary value costs no memory here.
constexpr size_t fewest_elements_to_remember = 64;
constexpr size_t fewest_bytes_to_remember = 512;

void grow(size_t& total, size_t more) { total = std::min(total + more, past_all_limits); }

}  // namespace

void Measure::add(const Value& value) {
  const Type type = value.type();
  if (type < Type::string || value.is_live()) return;
  if (type == Type::list) return add_container(value.as<Array>());
  if (type == Type::dict) return add_container(value.as<Map>());
  if (type == Type::set) return add_container(value.as<ValueSet>());
  const size_t bytes = payload_bytes(value);
  longest_scalar_ = std::max(longest_scalar_, bytes);
  if (type == Type::tuple) longest_tuple_ = std::max(longest_tuple_, bytes);
}

void Measure::add_element(const Value& value) {
  grow(elements_, 1);
  add(value);
}

void Measure::add_contents(const Array& array) {
  grow(elements_, array.size());
  for (const Value& element : array) add(element);
}

void Measure::add_contents(const ValueSet& set) {
  grow(elements_, set.size());
  for (const Value& member : set) add(member);
}

void Measure::add_contents(const Map& map) {
  grow(elements_, map.size());
  for (const auto& [key, value] : map) {
    add(key);
    add(value);
  }
}

template <class Container>
void Measure::add_container(const Container& container) {
  if (const auto known = known_.find(&container); known != known_.end()) {
    grow(elements_, known->second);
    grow(repeated_elements_, known->second);
    return;
  }
  const size_t before = std::exchange(elements_, 0);
  add_contents(container);
  if (elements_ >= fewest_elements_to_remember) known_.emplace(&container, elements_);
  grow(elements_, before);
}

size_t Measure::payload_bytes(const Value& scalar) {
  switch (scalar.type()) {
    case Type::string:
      return scalar.as<std::string>().size();
    case Type::bytes:
      return scalar.as<Bytes>().data.size();
    case Type::custom:
      return scalar.as<Custom>().payload().size();
    case Type::tuple:
      return payload_bytes(scalar.as<Tuple>());
    default:
      return 0;
  }
}

size_t Measure::payload_bytes(const Tuple& tuple) {
  if (const auto known = known_.find(&tuple); known != known_.end()) return known->second;
  size_t bytes = 0;
  for (const Value& field : tuple) {
    const size_t text = text_bytes(field);
    grow(bytes, number_text(text).size() + text + std::string_view(":,").size());
  }
  if (bytes >= fewest_bytes_to_remember) known_.emplace(&tuple, bytes);
  return bytes;
}

size_t Measure::text_bytes(const Value& scalar) {
  const auto tagged = [&](std::string_view name) {
    return name.size() + 1 + payload_bytes(scalar);
  };
  switch (scalar.type()) {
    case Type::string:
      return tagged("str");
    case Type::bytes:
    case Type::tuple:
      return tagged(type_name(scalar.type()));
    case Type::custom:
      return tagged(scalar.as<Custom>().type_name());
    default:
      return encode_scalar(scalar).size();
  }
}

}  // namespace tenure::engine
