#include "copy/lines/elements.h"

#include "copy/lines/reader.h"
#include "copy/lines/scalars.h"
#include "copy/lines/words.h"
#include "layout/limits.h"
#include "layout/slot.h"
#include "values/characters.h"
#include "values/element.h"

namespace tenure::engine::lines {
namespace {

void append_element(std::string& out, std::string_view text, FindTarget find) {
  if (!is_reference(text)) return append_json(out, decode_scalar(text));
  const std::optional<Target> target = text == gone_slot ? std::nullopt : find(target_of(text));
  if (!target) return append_json(out, Value::gone());
  out += cat("{\"", key::ref, "\":");
  append_json(out, target->id);
  if (is_loose(text)) out += cat(",\"", key::loose, "\":true");
  if (target->deadline >= 0) out += cat(",\"", key::expires_at, "\":", target->deadline);
  out += '}';
}

void append_entries(std::string& out, std::span<const std::string> texts, FindTarget find) {
  std::vector<Value> keys;
  bool is_object = true;
  for (size_t i = 0; i < texts.size(); i += 2) {
    const Value& name = keys.emplace_back(decode_scalar(texts[i]));
    is_object = is_object && name.type() == Type::string && is_utf8(name.as<std::string>());
  }
  out += is_object ? '{' : '[';
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i > 0) out += ',';
    if (!is_object) out += '[';
    append_json(out, keys[i]);
    out += is_object ? ':' : ',';
    append_element(out, texts[(2 * i) + 1], find);
    if (!is_object) out += ']';
  }
  out += is_object ? '}' : ']';
}

void add_scalar(Elements& elements, const Value& json) {
  elements.texts.push_back(encode_scalar(scalar_from_json(json)));
}

void add_element(Elements& elements, const Value& json) {
  if (json.type() == Type::dict && json.as<Map>().contains(key::ref)) {
    Fields fields(json);
    const std::string& id = fields.take_id(key::ref);
    const bool loose = fields.has(key::loose) && fields.take(key::loose).as<bool>();
    elements.targets.push_back({id, fields.take_deadline()});
    fields.require_all_taken();
    elements.texts.push_back(loose ? loose_slot(id) : reference_slot(id));
  } else {
    const Value value = scalar_from_json(json);
    elements.texts.push_back(value.is_gone() ? std::string(gone_slot) : encode_scalar(value));
  }
  elements.nests = elements.nests || is_reference(elements.texts.back());
}

void add_pair(Elements& elements, const Value& json) {
  if (json.type() != Type::list || json.as<Array>().size() != 2) {
    throw InvalidArgument("a dict's value is an object, or an array of [key, value]");
  }
  add_scalar(elements, json.as<Array>()[0]);
  add_element(elements, json.as<Array>()[1]);
}

void check_count(size_t count) {
  if (count <= max_write_elements) return;
  throw LimitExceeded(cat("more than ", max_write_elements, " elements on one line"));
}

}  // namespace

void append_elements(std::string& out, Type type, std::span<const std::string> texts,
                     FindTarget find) {
  if (type == Type::dict) return append_entries(out, texts, find);
  out += '[';
  for (size_t i = 0; i < texts.size(); ++i) {
    if (i > 0) out += ',';
    append_element(out, texts[i], find);
  }
  out += ']';
}

Elements Elements::from_json(Type type, const Value& json) {
  Elements elements;
  if (type == Type::dict && json.type() == Type::dict) {
    check_count(json.as<Map>().size());
    for (const auto& [name, element] : json.as<Map>()) {
      add_scalar(elements, name);
      add_element(elements, element);
    }
    return elements;
  }
  check_count(json.as<Array>().size());
  for (const Value& item : json.as<Array>()) {
    if (type == Type::dict) add_pair(elements, item);
    if (type == Type::list) add_element(elements, item);
    if (type == Type::set) add_scalar(elements, item);
  }
  return elements;
}

}  // namespace tenure::engine::lines
