#pragma once

#include <tenure/value.h>

#include <absl/functional/function_ref.h>

#include <vector>

namespace tenure::engine {

// The indexes of `count` values in Value's order. Equal values keep theirs.
std::vector<size_t> sorted_order(size_t count, absl::FunctionRef<const Value&(size_t)> value_at);

// Sorts `items` by the value that `key` gives for each. The sort is stable.
template <class Item, class Key>
void sort_by(std::vector<Item>& items, const Key& key) {
  const auto key_at = [&](size_t index) -> const Value& { return key(items[index]); };
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const size_t index : sorted_order(items.size(), key_at)) {
    sorted.push_back(std::move(items[index]));
  }
  items = std::move(sorted);
}

}  // namespace tenure::engine
