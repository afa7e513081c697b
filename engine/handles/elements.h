#pragma once

// Reading some of a container's slots as values, and the changes that lists and dicts have in
// common.

#include "handles/handle.h"

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <optional>

namespace tenure::engine {

// Turns the slots of one reply into values: scalars, live containers, or gone.
class SlotValues {
 public:
  explicit SlotValues(const Handle& handle) : handle_(handle) {}

  Value operator()(std::string_view slot) const;
  Value operator()(const Reply& slot) const { return (*this)(slot.text()); }

  // `id` must outlive this object.
  void add(std::string_view id, std::shared_ptr<Handle> child) { children_[id] = std::move(child); }

 private:
  const Handle& handle_;
  absl::flat_hash_map<std::string_view, std::shared_ptr<Handle>> children_;
};

// The values of slots that a transaction read from `self`, wherever their containers are.
SlotValues bind_anywhere(Handle& handle, Transaction& txn, Node& self,
                         std::span<const Reply> replies);

// Runs a read, which `ask` adds for the given elements key, and hands its reply to `use`, which may
// be called again with a newer one. Scalars take one round trip, and nested containers one more.
// Returns false if a guard that `ask` added fails.
bool read_slots(Handle& handle, Type type, absl::FunctionRef<void(Batch&, std::string_view)> ask,
                absl::FunctionRef<void(const Reply&, const SlotValues&)> use);
// The element at a list's index or a dict's stored key, if there is one.
std::optional<Value> read_slot(Handle& handle, Type type, std::string_view where);
// The same in one round trip, by presuming that a nested container is the holder's own. Only the
// first call on its handle finds out, and throws ObjectGone where read_slot gives a gone value.
std::optional<Value> presume_slot(Handle& handle, Type type, std::string_view where);

// Removes every element, releasing those that are containers.
void clear_elements(Transaction& txn, Node& container);

// A slot that is being removed, as a plain value. Releases it.
Value take_slot(Transaction& txn, Node& holder, const Reply& slot);

}  // namespace tenure::engine
