#pragma once

#include <tenure/export.h>
#include <tenure/object.h>

#include <cstddef>

namespace tenure {

// What List, Dict and Set have in common. Their methods throw TypeError once the name that the
// handle follows holds another type. A call that finds nothing to add, remove or overwrite is no
// change, and does not renew a sliding tree.
//
// A method that stores a value throws LimitExceeded past 1 million elements. For a live container
// in the value it throws CyclicReference, ObjectGone, InvalidArgument if that is of another
// namespace, or LifecycleError as tenure::ref describes. A copy of all elements throws
// LimitExceeded past 20 million.
class TENURE_API Container : public Object {
 public:
  // O(1).
  size_t size() const;
  bool empty() const { return size() == 0; }
  // Keeps the container, with its deadline. O(size) if it has nested containers.
  void clear() const;

  // The live container. Storing it copies nothing, and makes an alias or a shared element.
  operator Value() const;

 protected:
  Container(std::shared_ptr<engine::Handle> handle, Type type)
      : Object(std::move(handle)), type_(type) {}

 private:
  Type type_;
};

}  // namespace tenure
