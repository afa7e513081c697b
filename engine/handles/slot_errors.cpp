#include "handles/slot_errors.h"

#include "values/quote.h"

#include <tenure/json.h>

namespace tenure::engine {

std::string describe_step(const Value& key_or_index) {
  constexpr size_t longest_shown = 200;  // Bytes. A key may have 256 MiB.
  std::string step = to_json(key_or_index);
  if (step.size() > longest_shown) step = quote_start(step);
  return cat("[", step, "]");
}

std::string describe_slot(const Handle& handle, const Value& key_or_index) {
  return handle.space().describe(handle.name()) + describe_step(key_or_index);
}

void throw_no_index(const Handle& list, int64_t index) {
  throw NotFound(cat(list.space().describe(list.name()), " has no index ", index));
}

void throw_no_key(const Handle& dict, const Value& key) {
  throw NotFound(cat(describe_slot(dict, key), ": no such key"));
}

std::shared_ptr<Handle> live_container(const Value& value, Type type, std::string_view where) {
  if (value.is_gone()) throw ObjectGone(cat(where, " has expired"));
  if (!value.is_live() || value.type() != type) {
    const bool is_plain = !value.is_live() && !value.is_scalar();
    throw TypeError(cat(where, " is ", is_plain ? "a plain " : "of type ", type_name(value.type()),
                        ", not a live ", type_name(type)));
  }
  return value.live()->handle;
}

std::shared_ptr<Handle> live_container(const Value& value, Type type, const Handle& holder,
                                       const Value& key_or_index) {
  if (value.is_live() && value.type() == type) return value.live()->handle;
  return live_container(value, type, describe_slot(holder, key_or_index));
}

}  // namespace tenure::engine
