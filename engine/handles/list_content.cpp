// List's methods that search or reorder by content.

#include "graph/live.h"
#include "graph/snapshot.h"
#include "handles/call.h"
#include "handles/list_slots.h"
#include "layout/limits.h"
#include "values/element.h"
#include "values/sorting.h"

#include <tenure/list.h>

#include <algorithm>
#include <numeric>

namespace tenure {

using namespace engine;

namespace {

// Whether `stored`, a snapshot, has the contents of `wanted`, which may have live containers in it.
// It looks no further than `stored` goes, however many elements `wanted` stands for.
bool has_contents(Transaction& txn, const Value& stored, const Value& wanted) {
  if (stored.type() != wanted.type()) return false;
  if (wanted.is_live()) {
    return stored == snapshot_of(txn, resolve_live(txn, *wanted.live()));
  }
  if (wanted.type() == Type::list) {
    return std::ranges::equal(
        stored.as<Array>(), wanted.as<Array>(),
        [&](const Value& left, const Value& right) { return has_contents(txn, left, right); });
  }
  if (wanted.type() != Type::dict) return stored == wanted;
  return std::ranges::equal(
      stored.as<Map>(), wanted.as<Map>(), [&](const auto& left, const auto& right) {
        return left.first == right.first && has_contents(txn, left.second, right.second);
      });
}

// The indexes of the elements that match a value that is not a scalar.
std::vector<size_t> find_nested(Transaction& txn, Node& list, const Value& wanted) {
  const std::span<const Reply> slots = txn.elements(list);
  const std::string_view id = wanted.is_live() ? resolve_live(txn, *wanted.live()).id : "";
  std::vector<size_t> indexes;
  std::vector<Reply> candidates;
  for (size_t i = 0; i < slots.size(); ++i) {
    if (!is_reference(slots[i].text())) continue;
    const std::string_view target = target_of(slots[i].text());
    const bool same_type = !target.empty() && type_of_id(target) == wanted.type();
    if (wanted.is_live() ? target != id : !wanted.is_gone() && !same_type) continue;
    indexes.push_back(i);
    candidates.push_back(slots[i]);
  }
  if (wanted.is_live()) return indexes;

  const std::vector<Value> contents = snapshot_slots(txn, list, candidates);
  std::vector<size_t> matches;
  for (size_t i = 0; i < contents.size(); ++i) {
    if (has_contents(txn, contents[i], wanted)) matches.push_back(indexes[i]);
  }
  return matches;
}

std::vector<size_t> find_nested(Handle& handle, const Value& wanted) {
  std::vector<size_t> indexes;
  handle.transact(Type::list,
                  [&](Transaction& txn, Node& self) { indexes = find_nested(txn, self, wanted); });
  return indexes;
}

// Rewrites the list in the order that `arrange` gives to the indexes of its slots.
void reorder(
    Handle& handle,
    absl::FunctionRef<void(Transaction&, Node&, std::span<const Reply>, std::vector<size_t>&)>
        arrange) {
  handle.transact(Type::list, [&](Transaction& txn, Node& self) {
    txn.limit_size(self, max_write_elements);
    const std::span<const Reply> slots = txn.elements(self);
    if (slots.empty()) return;
    std::vector<size_t> order(slots.size());
    std::iota(order.begin(), order.end(), 0);
    arrange(txn, self, slots, order);
    std::vector<Borrowed> texts;
    texts.reserve(order.size());
    for (const size_t index : order) texts.push_back({slots[index].text()});
    const std::string key = txn.elements_key(self);
    txn.write(Op::unlink, key);
    txn.write(Op::rpush, key, texts);
    txn.changed(self);
  });
}

}  // namespace

bool List::remove(const Value& value) const {
  if (value.is_scalar()) {
    const std::string text = encode_scalar(value);
    return !Call(*handle(), Type::list, Call::Effect::removes,
                 [&](Batch& batch, const Binding& self) {
                   batch.guard(expect::present(), Op::lpos, self.elements_key, Borrowed{text});
                   batch.add(Op::lrem, self.elements_key, "1", Borrowed{text});
                 })
                .refused();
  }
  bool removed = false;
  handle()->transact(Type::list, [&](Transaction& txn, Node& self) {
    const std::vector<size_t> indexes = find_nested(txn, self, value);
    removed = !indexes.empty();
    if (!removed) return;
    erase_slot(txn, self, static_cast<int64_t>(indexes[0]), txn.elements(self)[indexes[0]]);
  });
  return removed;
}

size_t List::count(const Value& value) const {
  if (!value.is_scalar()) return find_nested(*handle(), value).size();
  const Call call =
      read_elements(*handle(), Type::list, Op::lpos, encode_scalar(value), "COUNT", "0");
  return call[0].items().size();
}

std::optional<size_t> List::index_of(const Value& value) const {
  if (!value.is_scalar()) {
    const std::vector<size_t> indexes = find_nested(*handle(), value);
    return indexes.empty() ? std::nullopt : std::optional(indexes[0]);
  }
  const Call call = read_elements(*handle(), Type::list, Op::lpos, encode_scalar(value));
  return call[0].is_nil() ? std::nullopt : std::optional(call.count());
}

void List::reverse() const {
  reorder(*handle(), [](Transaction&, Node&, std::span<const Reply>, std::vector<size_t>& order) {
    std::ranges::reverse(order);
  });
}

void List::sort(const std::function<bool(const Value&, const Value&)>& less) const {
  reorder(*handle(), [&](Transaction& txn, Node& self, std::span<const Reply> slots,
                         std::vector<size_t>& order) {
    const std::vector<Value> values = snapshot_slots(txn, self, slots);
    if (!less) {
      order = sorted_order(values.size(), [&](size_t i) -> const Value& { return values[i]; });
      return;
    }
    txn.require_consistent();
    // Unlike std::sort, a heap stays within bounds even if `less` is no true order.
    const auto before = [&](size_t left, size_t right) {
      return left < right ? !less(values[right], values[left]) : less(values[left], values[right]);
    };
    std::ranges::make_heap(order, before);
    std::ranges::sort_heap(order, before);
  });
}

}  // namespace tenure
