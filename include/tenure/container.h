#pragma once

#include <tenure/export.h>
#include <tenure/object.h>

#include <cstddef>

namespace tenure {

// What List, Dict and Set have in common. Their methods throw TypeError once the name that the
// handle follows holds another type. A call that finds nothing to add, remove or overwrite is no
// change, and does not renew a sliding tree.
class TENURE_API Container : public Object {
 public:
  size_t size() const;
  bool empty() const { return size() == 0; }
  void clear() const;

  operator Value() const;

 protected:
  Container(std::shared_ptr<engine::Handle> handle, Type type)
      : Object(std::move(handle)), type_(type) {}

 private:
  Type type_;
};

}  // namespace tenure
