#pragma once

// Reading a container's elements as values, and the changes that lists and dicts have in common.

#include "graph/plan.h"
#include "handles/call.h"
#include "handles/read_ahead.h"

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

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

// Runs a read, which `ask` adds for the given elements key, and hands its reply to `use`, which may
// be called again with a newer one. Scalars take one round trip, and nested containers one more.
void read_slots(Handle& handle, Type type, absl::FunctionRef<void(Batch&, std::string_view)> ask,
                absl::FunctionRef<void(const Reply&, const SlotValues&)> use);

// The element that one read gives, such as LINDEX or HGET.
std::optional<Value> read_slot(Handle& handle, Type type, Op op, std::string_view where);

// The same in one round trip, by presuming that a nested container is the holder's own. Only the
// first call on its handle finds out, and throws ObjectGone where read_slot gives a gone value.
std::optional<Value> presume_slot(Handle& handle, Type type, Op op, std::string_view where);

// Whether elements that were stored through tenure::ref are read with that mark.
enum class Marks : uint8_t { keep, drop };

// All elements, one level deep or at all levels.
Value shallow_copy(Handle& handle, Type type, Marks marks);
Value snapshot(Handle& handle, Type type);

// A dict's keys, sorted.
Array keys_of(Handle& handle);

// Removes every element, releasing those that are containers.
void clear_elements(Transaction& txn, Node& container);

// A slot that is being removed, as a plain value. Releases it.
Value take_slot(Transaction& txn, Node& holder, const Reply& slot);

// A dict's slot or a list's, as messages name it.
std::string describe_step(const Value& key_or_index);
std::string describe_slot(const Handle& handle, const Value& key_or_index);
[[noreturn]] void throw_no_key(const Handle& dict, const Value& key);

// The live container in `value`, which was read at `where`. Throws TypeError or ObjectGone.
std::shared_ptr<Handle> nested(const Value& value, Type type, std::string_view where);
std::shared_ptr<Handle> nested(const Value& value, Type type, const Handle& holder,
                               const Value& key_or_index);

}  // namespace tenure::engine
