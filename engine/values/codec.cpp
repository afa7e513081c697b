// The marks of container types, and the paths in the errors of conversions.

#include "quote.h"

#include <tenure/codec.h>

#include <sstream>

namespace tenure {
namespace {

// A list's mark is a Custom of this type, whose payload is the name.
constexpr std::string_view list_mark_type = "tenure.type";

void check_name(std::string_view name) { static_cast<void>(Custom(std::string(name), {})); }

[[noreturn]] void throw_other_type(std::string_view name, std::string_view found) {
  throw TypeError("expected a value of type " + std::string(name) + ", found " +
                  std::string(found));
}

// An error whose message is "at PATH: CAUSE".
template <class Base>
class Located final : public Base {
 public:
  using Base::Base;
};

template <class Base>
[[noreturn]] void throw_within(const Value& key, const Base& error) {
  std::ostringstream message;
  message << "at [" << key << ']';
  if (dynamic_cast<const Located<Base>*>(&error) != nullptr) {
    message << std::string_view(error.what()).substr(std::string_view("at ").size());
  } else {
    message << ": " << error.what();
  }
  throw Located<Base>(message.str());
}

}  // namespace

Map marked(std::string_view name, Map content) {
  check_name(name);
  if (content.contains(type_key)) {
    throw InvalidArgument("a " + std::string(name) + " cannot have the key " +
                          std::string(type_key) + ", which holds its type's name");
  }
  content.insert_or_assign(type_key, name);
  return content;
}

Array marked(std::string_view name, const Array& content) {
  check_name(name);
  std::vector<Value> elements;
  elements.reserve(content.size() + 1);
  elements.emplace_back(Custom(std::string(list_mark_type), std::string(name)));
  elements.insert(elements.end(), content.begin(), content.end());
  return Array(std::move(elements));
}

Map unmarked(std::string_view name, Map content) {
  const auto mark = content.find(type_key);
  expect_mark(name, mark == content.end() ? std::nullopt : std::optional(mark->second));
  content.erase(type_key);
  return content;
}

Array unmarked(std::string_view name, const Array& content) {
  detail::expect_list_mark(name, content.empty() ? std::nullopt : std::optional(content[0]));
  return Array(std::vector<Value>(content.begin() + 1, content.end()));
}

void expect_mark(std::string_view name, const std::optional<Value>& found) {
  if (!found || found->type() != Type::string) throw_other_type(name, "dict");
  const auto& found_name = found->as<std::string>();
  if (found_name != name) throw_other_type(name, engine::quote_start(found_name));
}

void detail::expect_list_mark(std::string_view name, const std::optional<Value>& first) {
  if (!first || first->type() != Type::custom ||
      first->as<Custom>().type_name() != list_mark_type) {
    throw_other_type(name, "list");
  }
  expect_mark(name, Value(first->as<Custom>().payload()));
}

void detail::rethrow_within(const Value& key) {
  try {
    throw;
  } catch (const TypeError& error) {
    throw_within(key, error);
  } catch (const InvalidArgument& error) {
    throw_within(key, error);
  }
}

const std::string& detail::payload_of(std::string_view name, const Value& value) {
  if (value.type() != Type::custom) throw_other_type(name, type_name(value.type()));
  const auto& custom = value.as<Custom>();
  if (custom.type_name() != name) throw_other_type(name, custom.type_name());
  return custom.payload();
}

}  // namespace tenure
