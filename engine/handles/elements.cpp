#include "handles/elements.h"

#include "graph/snapshot.h"
#include "handles/call.h"
#include "layout/elements.h"
#include "layout/slot.h"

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
  // Records in one round trip, which keeps a Redis busy for some milliseconds.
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

}  // namespace

Value SlotValues::operator()(std::string_view slot) const {
  if (!is_reference(slot)) return decode_stored(handle_.space(), handle_.name(), slot);
  const auto child = children_.find(target_of(slot));
  if (child == children_.end()) return Value::gone();
  return live_value(child->second, type_of_id(child->first));
}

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

bool read_slots(Handle& handle, Type type, absl::FunctionRef<void(Batch&, std::string_view)> ask,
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
    ask(read, txn.elements_key(self));
    const Command command = read.view().commands.front();
    const Reply& reply = txn.want_reply(command.op, command.args);
    txn.fetch();
    use(reply, bind_anywhere(handle, txn, self, {&reply, 1}));
  });
  return true;
}

std::optional<Value> read_slot(Handle& handle, Type type, std::string_view where) {
  std::optional<Value> value;
  read_slots(
      handle, type,
      [&](Batch& batch, std::string_view key) {
        batch.add(read_slot_op(type), key, Borrowed{where});
      },
      [&](const Reply& slot, const SlotValues& values) {
        value = slot.is_nil() ? std::nullopt : std::optional(values(slot));
      });
  return value;
}

std::optional<Value> presume_slot(Handle& handle, Type type, std::string_view where) {
  const Call call = read_elements(handle, type, read_slot_op(type), Borrowed{where});
  if (call[0].is_nil()) return std::nullopt;
  SlotValues values(handle);
  if (const std::string_view id = target_of(call[0].text()); !id.empty()) {
    const Binding& parent = call.binding();
    const Head above = Head::parse(parent.self.head);
    const std::string head =
        member_head(above.id, above.depth + 1, parent.is_root() ? parent.name : above.name);
    values.add(id, member_handle(handle, parent, id, head, /*nests=*/true));
  }
  return values(call[0]);
}

void clear_elements(Transaction& txn, Node& container) {
  if (txn.nests(container)) {
    txn.release(container, txn.elements(container));
    txn.write(Op::hdel, container.record->key, field::nests);
  }
  txn.write(Op::unlink, txn.elements_key(container));
}

Value take_slot(Transaction& txn, Node& holder, const Reply& slot) {
  Value value = snapshot_leaving_slot(txn, holder, slot);
  txn.release(holder, {&slot, 1});
  txn.mark_as_freeing_memory();
  return value;
}

}  // namespace tenure::engine
