#include "handles/read_ahead.h"

#include "layout/elements.h"

namespace tenure::engine {

void transact_after(Handle& handle, Type type,
                    absl::FunctionRef<void(Transaction&, std::string_view name)> ask,
                    absl::FunctionRef<void(Transaction&, Node&)> body) {
  const std::shared_ptr<const Binding> known = handle.binding();
  bool may_trust = known->type == type;
  transact(handle.space(), handle.name(), [&](Transaction& txn) {
    const bool trusts = std::exchange(may_trust, false);
    if (trusts) {
      known->guard(txn.writes());
      handle.want(txn);
      ask(txn, known->name);
    }
    Node& self = handle.resolve(txn, type);
    if (!trusts) ask(txn, self.was.name);
    txn.fetch();
    body(txn, self);
  });
}

void transact_on_slot(Handle& handle, const SlotQuery& query,
                      absl::FunctionRef<void(Transaction&, Node&, const Reply& slot)> body) {
  const Op read = read_slot_op(query.type);
  const Reply* seen = query.seen;
  const Reply* slot = nullptr;
  const auto ask = [&](Transaction& txn, std::string_view name) {
    const std::string key = txn.keys().elements(name);
    slot = std::exchange(seen, nullptr);
    if (slot == nullptr) {
      slot = &txn.want_fact(read, key, query.where);
      return;
    }
    txn.assume(*slot, read, key, query.where);
    std::vector<std::string_view> ids;
    collect_targets({slot, 1}, ids);
    const bool reads_contents = query.contents == SlotQuery::Contents::needed;
    txn.want_nodes(ids,
                   {.elements = reads_contents ? Reader::usual_first_page : 0, .referrers = true});
  };
  transact_after(handle, query.type, ask,
                 [&](Transaction& txn, Node& self) { body(txn, self, *slot); });
}

}  // namespace tenure::engine
