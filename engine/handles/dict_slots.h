#pragma once

// Slots of a dict, by their keys.

#include "graph/plan.h"
#include "handles/handle.h"
#include "layout/limits.h"
#include "layout/slot.h"
#include "values/element.h"
#include "values/measure.h"

#include <string>
#include <vector>

namespace tenure::engine {

// Throws LimitExceeded.
inline void check_keys(const Handle& handle, const Array& keys) {
  Measure measure;
  measure.add_contents(keys);
  check_limits(handle.space(), handle.name(), measure, max_write_elements);
}

inline std::vector<std::string> encode_keys(const Array& keys) {
  std::vector<std::string> fields;
  fields.reserve(keys.size());
  for (const Value& key : keys) fields.push_back(encode_scalar(key));
  return fields;
}

// Refuses the batch, finding the slot, if that holds a container.
inline void guard_not_nested(Batch& batch, const Binding& dict, std::string_view key) {
  batch.guard(expect::lacks_prefix(reference_prefix), Op::hget, Borrowed{dict.elements_key},
              Borrowed{key});
}

// Stores the plan's items. The caller releases what they replace.
inline void store_items(Transaction& txn, Node& dict, Plan& plan) {
  plan.attach(txn, dict);
  plan.write_texts(txn, dict);
  txn.changed(dict);
}

}  // namespace tenure::engine
