#include "handles/elements.h"

#include "graph/snapshot.h"
#include "layout/elements.h"
#include "layout/limits.h"
#include "layout/slot.h"
#include "values/quote.h"
#include "values/sorting.h"

#include <tenure/json.h>
#include <tenure/object.h>

namespace tenure::engine {
namespace {

void collect_all_targets(const Reply& reply, std::vector<std::string_view>& ids) {
  collect_targets({&reply, 1}, ids);
  for (const Reply& item : reply.items()) collect_all_targets(item, ids);
}

std::shared_ptr<Handle> member_handle(const Handle& holder, const Binding& parent,
                                      std::string_view id, std::string_view head, bool nests) {
  return std::make_shared<Handle>(holder.shared_space(), id, Handle::Follows::id,
                                  parent.sibling(holder.space().keys(), id, head, nests));
}

// The usual case: every child is a member of the parent's tree. That tree was alive when the slots
// were read, so each child was too.
bool bind_as_siblings(Handle& handle, const Binding& parent, std::span<const std::string_view> ids,
                      SlotValues& values) {
  const Keys& keys = handle.space().keys();
  const std::string_view tree = Head::parse(parent.tree().head).id;
  constexpr size_t most_at_once = 10'000;
  Batch batch;
  Replies replies;
  for (; !ids.empty(); ids = ids.subspan(replies.size())) {
    batch.clear();
    for (const std::string_view id : ids.first(std::min(ids.size(), most_at_once))) {
      batch.add(Op::hmget, keys.record(id), Borrowed{field::head}, Borrowed{field::nests});
    }
    handle.space().read(batch, replies, handle.name());
    for (size_t i = 0; i < replies.size(); ++i) {
      const std::span<const Reply> fields = replies[i].items();
      const Head head = Head::parse(fields[0].text());
      if (head.kind != Head::Kind::member || head.id != tree) return false;
      values.add(ids[i],
                 member_handle(handle, parent, ids[i], fields[0].text(), !fields[1].is_nil()));
    }
  }
  return true;
}

// The values of slots that were read from `self`, wherever their containers are.
SlotValues bind_anywhere(Handle& handle, Transaction& txn, Node& self,
                         std::span<const Reply> replies) {
  std::vector<std::string_view> ids;
  for (const Reply& reply : replies) collect_all_targets(reply, ids);
  txn.load_nodes(ids);
  SlotValues values(handle);
  for (const std::string_view id : ids) {
    if (const Node* child = txn.node(id)) {
      values.add(id, handle_to(handle.shared_space(), *child));
    } else {
      // It is gone only if the slot is still there; otherwise it was erased after the read.
      txn.rely_on(*self.record, Record::Part::rev);
    }
  }
  return values;
}

// As read_slots, but returns false if a guard that `ask` added fails.
bool try_read_slots(Handle& handle, Type type,
                    absl::FunctionRef<void(Batch&, std::string_view)> ask,
                    absl::FunctionRef<void(const Reply&, const SlotValues&)> use) {
  const Call call(handle, type, Call::Effect::reads,
                  [&](Batch& batch, const Binding& self) { ask(batch, self.elements_key); });
  if (call.refused()) return false;
  std::vector<std::string_view> ids;
  collect_all_targets(call[0], ids);
  SlotValues values(handle);
  if (ids.empty() || bind_as_siblings(handle, call.binding(), ids, values)) {
    use(call[0], values);
    return true;
  }
  handle.transact(type, [&](Transaction& txn, Node& self) {
    Batch read;
    ask(read, txn.keys().elements(self.was.name));
    const Command command = read.view().commands.front();
    const Reply& reply = txn.want_reply(command.op, command.args);
    txn.fetch();
    use(reply, bind_anywhere(handle, txn, self, {&reply, 1}));
  });
  return true;
}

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

Value SlotValues::operator()(std::string_view slot) const {
  if (!is_reference(slot)) return decode_stored(handle_.space(), handle_.name(), slot);
  const auto child = children_.find(target_of(slot));
  if (child == children_.end()) return Value::gone();
  return live_value(child->second, type_of_id(child->first));
}

void read_slots(Handle& handle, Type type, absl::FunctionRef<void(Batch&, std::string_view)> ask,
                absl::FunctionRef<void(const Reply&, const SlotValues&)> use) {
  try_read_slots(handle, type, ask, use);
}

std::optional<Value> read_slot(Handle& handle, Type type, Op op, std::string_view where) {
  std::optional<Value> value;
  read_slots(
      handle, type,
      [&](Batch& batch, std::string_view key) { batch.add(op, key, Borrowed{where}); },
      [&](const Reply& slot, const SlotValues& values) {
        value = slot.is_nil() ? std::nullopt : std::optional(values(slot));
      });
  return value;
}

std::optional<Value> presume_slot(Handle& handle, Type type, Op op, std::string_view where) {
  const Call call = read_elements(handle, type, op, Borrowed{where});
  if (call[0].is_nil()) return std::nullopt;
  SlotValues values(handle);
  if (const std::string_view id = target_of(call[0].text()); !id.empty()) {
    const Binding& parent = call.binding();
    const Head above = Head::parse(parent.self.head);
    const std::string head =
        member_head(above.id, above.depth + 1, parent.is_root() ? parent.name : above.name);
    values.add(id, member_handle(handle, parent, id, head, true));
  }
  return values(call[0]);
}

Value shallow_copy(Handle& handle, Type type, Marks marks) {
  Value copy;
  const auto use = [&](std::span<const Reply> slots, const SlotValues& values) {
    copy = assemble(type, slots, [&](std::string_view slot) {
      Value value = values(slot);
      if (marks == Marks::keep && value.is_live() && is_loose(slot)) value = ref(value);
      return value;
    });
  };
  const auto at_once = [&](size_t most) {
    return try_read_slots(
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

Array keys_of(Handle& handle) {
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

Value snapshot(Handle& handle, Type type) {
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

void clear_elements(Transaction& txn, Node& container) {
  if (txn.nests(container)) {
    txn.release(container, txn.elements(container));
    txn.write(Op::hdel, container.record->key, field::nests);
  }
  txn.write(Op::unlink, txn.keys().elements(container.was.name));
}

Value take_slot(Transaction& txn, Node& holder, const Reply& slot) {
  Value value = snapshot_leaving_slot(txn, holder, slot);
  txn.release(holder, {&slot, 1});
  txn.mark_as_freeing_memory();
  return value;
}

std::string describe_step(const Value& key_or_index) {
  constexpr size_t longest_shown = 200;
  std::string step = to_json(key_or_index);
  if (step.size() > longest_shown) step = quote_start(step);
  return cat("[", step, "]");
}

std::string describe_slot(const Handle& handle, const Value& key_or_index) {
  return handle.space().describe(handle.name()) + describe_step(key_or_index);
}

void throw_no_key(const Handle& dict, const Value& key) {
  throw NotFound(cat(describe_slot(dict, key), ": no such key"));
}

std::shared_ptr<Handle> nested(const Value& value, Type type, std::string_view where) {
  if (value.is_gone()) throw ObjectGone(cat(where, " has expired"));
  if (!value.is_live() || value.type() != type) {
    const bool is_plain = !value.is_live() && !value.is_scalar();
    throw TypeError(cat(where, " is ", is_plain ? "a plain " : "of type ", type_name(value.type()),
                        ", not a live ", type_name(type)));
  }
  return value.live()->handle;
}

std::shared_ptr<Handle> nested(const Value& value, Type type, const Handle& holder,
                               const Value& key_or_index) {
  if (value.is_live() && value.type() == type) return value.live()->handle;
  return nested(value, type, describe_slot(holder, key_or_index));
}

}  // namespace tenure::engine
