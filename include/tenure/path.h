#pragma once

#include <tenure/export.h>
#include <tenure/policy.h>
#include <tenure/value.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tenure {

class Dict;
class List;
class Object;
class Set;

namespace engine {
struct Route;
}

// A place, such as ns["ada"]["cart"][0]: a name or a container, then keys and indexes. It is usable
// only as a temporary, so it cannot be mistaken for a saved value. Each method follows the steps
// anew, and throws NotFound if one before the last leads nowhere; find() and exists() just say no.
class TENURE_API Path {
 public:
  explicit Path(std::unique_ptr<engine::Route> route);
  Path(const Path&) = delete;
  ~Path();

  Path operator[](const Value& key_or_index) &&;

  // Assigns the name, the dict's key or the list's index.
  void operator=(const Value& value) &&;
  void operator=(Path&& other) &&;
  // Only a name takes a policy; for an element it throws LifecyclePermission.
  void set(const Value& value, const std::optional<Policy>& policy = {}) &&;

  // A scalar's value or a live container. get() throws NotFound where find() gives none.
  Value get() &&;
  std::optional<Value> find() &&;
  operator Value() && { return std::move(*this).get(); }
  template <class T>
  auto as() && {
    return std::move(*this).get().template as<T>();
  }
  bool exists() &&;
  // A plain copy of all levels.
  Value snapshot() &&;

  // Returns whether there was something to erase.
  bool erase() &&;
  // As Namespace::increment or Dict::increment.
  int64_t increment(int64_t by = 1, const std::optional<Policy>& policy = {}) &&;

  // As List's, for the list at this place. They throw TypeError if something else is there.
  size_t push_back(const Value& value) &&;
  size_t push_front(const Value& value) &&;
  std::optional<Value> pop_back() &&;
  std::optional<Value> pop_front() &&;

  // Handles to what is here now. They throw NotFound, ObjectGone for an element that has expired,
  // or TypeError for another type. A scalar inside a container is no object.
  Object object() &&;
  List list() &&;
  Dict dict() &&;
  Set set_of() &&;

 private:
  std::unique_ptr<engine::Route> route_;
};

}  // namespace tenure
