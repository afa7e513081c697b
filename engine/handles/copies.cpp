#include "handles/copies.h"

#include "graph/snapshot.h"
#include "handles/call.h"
#include "handles/elements.h"
#include "handles/read_ahead.h"
#include "layout/elements.h"
#include "layout/limits.h"
#include "layout/slot.h"
#include "values/sorting.h"

#include <tenure/object.h>

namespace tenure::engine {
namespace {

void guard_size(Batch& batch, Type type, std::string_view key, size_t most) {
  batch.guard(expect::at_most(cat(most)), size_op(type), key);
}

// Reads a whole container: with `at_once` if that finds at most so many elements and can do it, and
// otherwise with `in_pages`.
void read_whole(Handle& handle, Type type, absl::FunctionRef<bool(size_t most)> at_once,
                absl::FunctionRef<void(Transaction&, Node&)> in_pages) {
  // About a second of a Redis's time.
  constexpr size_t most_at_once = 500'000;
  if (at_once(most_at_once)) return;
  if (handle.space().store().settings().read_only) {
    // It cannot hold writers off, so if one gets between its pages, it tries to do without pages.
    int attempts = 0;
    handle.transact(type, [&](Transaction& txn, Node& self) {
      if (++attempts == 1) in_pages(txn, self);
    });
    if (attempts == 1 || at_once(max_tree_elements)) return;
  }
  const auto ask = [&](Transaction& txn, std::string_view name) {
    txn.want_elements(txn.want(name), type);
  };
  transact_after(handle, type, ask, in_pages);
}

}  // namespace

Value copy_one_level(Handle& handle, Type type, Marks marks) {
  Value copy;
  const auto use = [&](std::span<const Reply> slots, const SlotValues& values) {
    copy = assemble(type, slots, [&](std::string_view slot) {
      Value value = values(slot);
      if (marks == Marks::keep && value.is_live() && is_loose(slot)) value = ref(value);
      return value;
    });
  };
  const auto at_once = [&](size_t most) {
    return read_slots(
        handle, type,
        [&](Batch& batch, std::string_view key) {
          guard_size(batch, type, key, most);
          read_all(batch, type, key);
        },
        [&](const Reply& slots, const SlotValues& values) { use(slots.items(), values); });
  };
  read_whole(handle, type, at_once, [&](Transaction& txn, Node& self) {
    txn.limit_size(self, max_tree_elements);
    const std::span<const Reply> slots = txn.elements(self);
    use(slots, bind_anywhere(handle, txn, self, slots));
  });
  return copy;
}

Array copy_keys(Handle& handle) {
  std::vector<Value> keys;
  const auto use = [&](std::span<const Reply> texts, size_t step) {
    keys.clear();
    keys.reserve(texts.size() / step);
    for (size_t i = 0; i < texts.size(); i += step) {
      keys.push_back(decode_stored(handle.space(), handle.name(), texts[i].text()));
    }
  };
  const auto at_once = [&](size_t most) {
    const Call call(handle, Type::dict, Call::Effect::reads,
                    [&](Batch& batch, const Binding& self) {
                      guard_size(batch, Type::dict, self.elements_key, most);
                      batch.add(Op::hkeys, self.elements_key);
                    });
    if (!call.refused()) use(call[0].items(), 1);
    return !call.refused();
  };
  read_whole(handle, Type::dict, at_once, [&](Transaction& txn, Node& self) {
    txn.limit_size(self, max_tree_elements);
    use(txn.elements(self), texts_per_element(Type::dict));
  });
  sort_by(keys, std::identity());
  return Array(std::move(keys));
}

Value copy_all_levels(Handle& handle, Type type) {
  Value copy;
  const auto at_once = [&](size_t most) {
    if (handle.binding()->nests) return false;
    const Call flat(handle, type, Call::Effect::reads, [&](Batch& batch, const Binding& self) {
      batch.guard(expect::absent(), Op::hget, self.self.key, field::nests);
      guard_size(batch, type, self.elements_key, most);
      read_all(batch, type, self.elements_key);
    });
    if (!flat.refused()) copy = assemble(type, flat[0].items(), SlotValues(handle));
    return !flat.refused();
  };
  read_whole(handle, type, at_once,
             [&](Transaction& txn, Node& self) { copy = snapshot_of(txn, self); });
  return copy;
}

}  // namespace tenure::engine
