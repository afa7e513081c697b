// List's methods that take from an end, and the waits for them.

#include "graph/live.h"
#include "graph/snapshot.h"
#include "handles/call.h"
#include "handles/elements.h"
#include "handles/list_slots.h"
#include "handles/read_ahead.h"
#include "runtime/worker.h"

#include <tenure/list.h>

namespace tenure {

using namespace engine;

namespace {

// A waiter looks again this often, to notice that its list is gone or is now another one.
constexpr Millis longest_wait{1000};

int64_t index_of_end(List::End end) { return end == List::End::front ? 0 : -1; }
Op pop_op(List::End end) { return end == List::End::front ? Op::lpop : Op::rpop; }
std::string_view side(List::End end) { return end == List::End::front ? "LEFT" : "RIGHT"; }

std::optional<Value> pop(Handle& handle, List::End end) {
  const Call call(handle, Type::list, Call::Effect::removes,
                  [&](Batch& batch, const Binding& self) {
                    guard_scalar_at(batch, self.elements_key, index_of_end(end));
                    batch.add(pop_op(end), Borrowed{self.elements_key});
                  });
  if (!call.refused()) return decode_stored(handle.space(), handle.name(), call[0].text());
  if (call.found().is_nil()) return std::nullopt;

  std::optional<Value> value;
  const std::string index = cat(index_of_end(end));
  transact_on_slot(handle, {Type::list, index, &call.found(), SlotQuery::Contents::needed},
                   [&](Transaction& txn, Node& self, const Reply& slot) {
                     value.reset();
                     if (slot.is_nil()) return;
                     value = take_slot(txn, self, slot);
                     txn.write(pop_op(end), txn.elements_key(self));
                     txn.changed(self);
                   });
  return value;
}

// Hands the container in `slot` from one list to another, and returns it.
Value hand_over(Transaction& txn, Handle& handle, Node& source, Node& destination,
                const Reply& slot) {
  if (&source != &destination) txn.release(source, {&slot, 1});
  Node* element = txn.node(target_of(slot.text()));
  if (&source != &destination) {
    txn.write(Op::hset, destination.record->key, field::nests, "1");
    if (element != nullptr) {
      txn.refuse_cycles(destination, {&element, 1});
      // Within a tree, the move exposes that tree to nothing new, so it counts as loose.
      const bool same_tree = source.was.root == destination.was.root;
      txn.link(destination, *element, same_tree ? loose_suffix : slot.text());
    }
  }
  if (element == nullptr) return Value::gone();
  return live_value(handle_to(handle.shared_space(), *element), element->type);
}

std::optional<Value> wait_for(Handle& handle, Millis timeout, const std::stop_token& stop,
                              absl::FunctionRef<std::optional<Value>()> attempt) {
  const SteadyTime end = steady_after(timeout);
  while (!stop.stop_requested()) {
    if (std::optional<Value> value = attempt()) return value;
    const Millis left = time_until(end);
    if (left == Millis(0)) break;
    handle.space().store().wait(handle.binding()->elements_key, std::min(left, longest_wait), stop);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Value> List::pop_back() const { return pop(*handle(), End::back); }

std::optional<Value> List::pop_front() const { return pop(*handle(), End::front); }

std::optional<Value> List::move_to(const List& other, End from, End to) const {
  const detail::Live target{other.handle(), Type::list};
  std::optional<Value> value;
  std::string key;
  const Reply* at_end = nullptr;
  const auto ask = [&](Transaction& txn, std::string_view source) {
    want_live(txn, target);
    key = txn.keys().elements(source);
    at_end = &txn.want_fact(Op::lindex, key, index_of_end(from));
  };
  transact_after(*handle(), Type::list, ask, [&](Transaction& txn, Node& source) {
    value.reset();
    Node& destination = resolve_live(txn, target);
    const Reply& slot = *at_end;
    if (slot.is_nil()) return;
    value = engine::is_reference(slot.text()) ? hand_over(txn, *handle(), source, destination, slot)
                                              : decode_stored(txn.space(), name(), slot.text());
    txn.write(Op::lmove, key, txn.elements_key(destination), side(from), side(to));
    txn.changed(source);
    txn.changed(destination);
  });
  return value;
}

std::optional<Value> List::wait_pop_back(Millis timeout, const std::stop_token& stop) const {
  return wait_for(*handle(), timeout, stop, [&] { return pop_back(); });
}

std::optional<Value> List::wait_pop_front(Millis timeout, const std::stop_token& stop) const {
  return wait_for(*handle(), timeout, stop, [&] { return pop_front(); });
}

std::optional<Value> List::wait_move_to(const List& other, Millis timeout,
                                        const std::stop_token& stop, End from, End to) const {
  return wait_for(*handle(), timeout, stop, [&] { return move_to(other, from, to); });
}

}  // namespace tenure
