// The plain containers: Array, Tuple, Map and ValueSet.

#include "sorting.h"

#include <tenure/value.h>

#include <algorithm>
#include <functional>
#include <sstream>

namespace tenure {
namespace {

using Entry = Map::value_type;

void require_scalar(const Value& value, const char* role) {
  if (value.is_scalar()) return;
  throw TypeError(std::string(role) + " must be a scalar, found " +
                  std::string(type_name(value.type())));
}

// Where `key` is, or would go, in sorted entries.
template <class Entries>
auto position_of(Entries& entries, const Value& key) {
  require_scalar(key, "a dict key");
  return std::partition_point(entries.begin(), entries.end(),
                              [&](const Entry& entry) { return entry.first < key; });
}

}  // namespace

const Value& Array::at(size_t index) const {
  if (index < size()) return items_[index];
  throw NotFound("no index " + std::to_string(index) + " in an array of " + std::to_string(size()));
}

Tuple::Tuple(std::vector<Value> fields) : Items(std::move(fields)) {
  for (const Value& field : items_) require_scalar(field, "a tuple's field");
}

Map::Map(std::vector<value_type> entries) : Items(std::move(entries)) {
  for (const auto& [key, value] : items_) require_scalar(key, "a dict key");
  const auto before = [](const Entry& a, const Entry& b) { return a.first < b.first; };
  if (std::adjacent_find(begin(), end(), std::not_fn(before)) == end()) return;

  engine::sort_by(items_, [](const Entry& entry) -> const Value& { return entry.first; });
  // From the back, so that the last of equal keys stays.
  const auto same_key = [](const Entry& a, const Entry& b) { return a.first == b.first; };
  items_.erase(items_.begin(), std::unique(items_.rbegin(), items_.rend(), same_key).base());
}

Map::const_iterator Map::find(const Value& key) const {
  const auto position = position_of(items_, key);
  return position != end() && position->first == key ? position : end();
}

const Value& Map::at(const Value& key) const {
  if (const auto found = find(key); found != end()) return found->second;
  std::ostringstream message;
  message << "no key " << key << " in the map";
  throw NotFound(message.str());
}

void Map::insert_or_assign(Value key, Value value) {
  const auto position = position_of(items_, key);
  if (position != end() && position->first == key) {
    position->second = std::move(value);
  } else {
    items_.emplace(position, std::move(key), std::move(value));
  }
}

bool Map::erase(const Value& key) {
  const auto found = find(key);
  if (found == end()) return false;
  items_.erase(found);
  return true;
}

ValueSet::ValueSet(std::vector<Value> members) : Items(std::move(members)) {
  for (const Value& member : items_) require_scalar(member, "a set member");
  if (!std::is_sorted(begin(), end())) engine::sort_by(items_, std::identity());
  items_.erase(std::unique(items_.begin(), items_.end()), items_.end());
}

bool ValueSet::contains(const Value& member) const {
  require_scalar(member, "a set member");
  return std::binary_search(begin(), end(), member);
}

bool ValueSet::insert(Value member) {
  require_scalar(member, "a set member");
  const auto position = std::lower_bound(begin(), end(), member);
  if (position != end() && *position == member) return false;
  items_.insert(position, std::move(member));
  return true;
}

}  // namespace tenure
