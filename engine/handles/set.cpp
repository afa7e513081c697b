#include "graph/snapshot.h"
#include "handles/elements.h"
#include "handles/scan.h"
#include "layout/limits.h"
#include "values/element.h"
#include "values/measure.h"

#include <tenure/set.h>

#include <absl/container/flat_hash_set.h>

namespace tenure {

using engine::Binding;
using engine::Call;
using engine::encode_scalar;
using engine::Handle;
using engine::Node;
using engine::Transaction;

namespace {

using Texts = std::vector<std::string_view>;

// The three regions of two overlapping sets. An operation is the regions that it keeps.
struct Regions {
  bool only_here;
  bool both;
  bool only_there;
};
constexpr Regions union_regions{true, true, true};
constexpr Regions intersection_regions{false, true, false};
constexpr Regions difference_regions{true, false, false};
constexpr Regions symmetric_regions{true, false, true};

struct Overlap {
  Texts only_here;
  Texts both;
  Texts only_there;
};

Texts members_of(Transaction& txn, const Node& set, size_t limit) {
  txn.limit_size(set, limit);
  Texts texts;
  for (const Reply& member : txn.elements(set)) texts.push_back(member.text());
  return texts;
}

Texts members_of(Transaction& txn, const Value& set, size_t limit) {
  if (set.is_live()) return members_of(txn, engine::resolve_live(txn, *set.live()), limit);
  Texts texts;
  for (const Value& member : set.as<ValueSet>()) texts.push_back(txn.keep(encode_scalar(member)));
  return texts;
}

// Reads all of this set only if `only_here` is needed; otherwise it asks about the other's members.
Overlap overlap_of(Transaction& txn, Node& self, const Texts& theirs, bool needs_only_here) {
  Overlap overlap;
  if (needs_only_here) {
    txn.limit_size(self, engine::max_tree_elements);
    absl::flat_hash_set<std::string_view> unmatched(theirs.begin(), theirs.end());
    for (const Reply& member : txn.elements(self)) {
      (unmatched.erase(member.text()) != 0 ? overlap.both : overlap.only_here)
          .push_back(member.text());
    }
    overlap.only_there.assign(unmatched.begin(), unmatched.end());
  } else if (!theirs.empty()) {
    txn.rely_on(*self.record, engine::Record::Part::rev);
    const Reply& held = txn.want_reply(Op::smismember, txn.keys().elements(self.was.name), theirs);
    txn.fetch();
    for (size_t i = 0; i < theirs.size(); ++i) {
      (held.items()[i].integer() != 0 ? overlap.both : overlap.only_there).push_back(theirs[i]);
    }
  }
  return overlap;
}

// The regions of this set and `other`, at least `both` and those that are needed. Where neither
// set has to be read whole, it reads the smaller one.
Overlap overlap_with(Transaction& txn, Node& self, const Value& other, size_t limit,
                     Regions needed) {
  if (other.is_live() && !needed.only_there) {
    Node& node = engine::resolve_live(txn, *other.live());
    const Reply& own_size = txn.want_fact(Op::scard, txn.keys().elements(self.was.name));
    const int64_t size = txn.fact(Op::scard, txn.keys().elements(node.was.name)).integer();
    if (own_size.integer() < size && std::cmp_less_equal(size, limit)) {
      Overlap mirrored = overlap_of(txn, node, members_of(txn, self, limit), false);
      return {std::move(mirrored.only_there), std::move(mirrored.both), {}};
    }
  }
  return overlap_of(txn, self, members_of(txn, other, limit), needed.only_here);
}

// As Handle::transact. A live operand is found in the same round trip.
void transact_with(Handle& handle, const Value& other,
                   absl::FunctionRef<void(Transaction&, Node&)> body) {
  engine::transact(handle.space(), handle.name(), [&](Transaction& txn) {
    if (other.is_live()) engine::want_live(txn, *other.live());
    body(txn, handle.resolve(txn, Type::set));
  });
}

// `other` as a set that one transaction with `handle` can read.
Value operand(const Handle& handle, const Value& other, size_t limit) {
  const std::string subject = handle.space().describe(handle.name());
  if (other.type() != Type::set) {
    throw TypeError(
        engine::cat(subject, ": the other operand must be a set, not ", type_name(other.type())));
  }
  const bool is_elsewhere =
      other.is_live() && !other.live()->handle->space().is_same_as(handle.space());
  if (is_elsewhere && other.as<Set>().size() > limit) engine::throw_too_many(subject, limit);
  Value set = is_elsewhere ? engine::snapshot(*other.live()->handle, Type::set) : other;
  engine::Measure measure;
  measure.add(set);
  engine::check_limits(handle.space(), handle.name(), measure, limit);
  return set;
}

ValueSet combined(Handle& handle, const Value& other, Regions keep) {
  const Value set = operand(handle, other, engine::max_tree_elements);
  std::vector<Value> members;
  transact_with(handle, set, [&](Transaction& txn, Node& self) {
    const Overlap overlap = overlap_with(txn, self, set, engine::max_tree_elements, keep);
    members.clear();
    const auto add = [&](const Texts& texts) {
      for (const std::string_view text : texts) {
        members.push_back(engine::decode_stored(txn.space(), handle.name(), text));
      }
    };
    if (keep.only_here) add(overlap.only_here);
    if (keep.both) add(overlap.both);
    if (keep.only_there) add(overlap.only_there);
  });
  return ValueSet(std::move(members));
}

// Writes the set anew, which takes as long as `members` however many others it has.
void keep_only(Transaction& txn, Node& self, const Texts& members) {
  const std::string key = txn.keys().elements(self.was.name);
  txn.rely_on(*self.record, engine::Record::Part::rev);
  if (txn.fact(Op::scard, key).integer() == std::ssize(members)) return;
  txn.write(Op::unlink, key);
  if (!members.empty()) txn.write(Op::sadd, key, members);
  txn.mark_as_freeing_memory();
  txn.changed(self);
}

void combine(Handle& handle, const Value& other, Regions keep) {
  const Value set = operand(handle, other, engine::max_write_elements);
  transact_with(handle, set, [&](Transaction& txn, Node& self) {
    const Overlap overlap =
        overlap_with(txn, self, set, engine::max_write_elements, {false, true, keep.only_there});
    if (!keep.only_here) return keep_only(txn, self, overlap.both);
    const Texts none;
    const Texts& removed = keep.both ? none : overlap.both;
    const bool adds = keep.only_there && !overlap.only_there.empty();
    if (!adds && removed.empty()) return;
    const std::string key = txn.keys().elements(self.was.name);
    if (adds) txn.write(Op::sadd, key, overlap.only_there);
    if (!removed.empty()) txn.write(Op::srem, key, removed);
    if (!adds) txn.mark_as_freeing_memory();
    txn.changed(self);
  });
}

// Adds or removes a member, unless that would change nothing.
bool change_member(Handle& handle, const Value& member, Op op) {
  const std::string text = encode_scalar(member);
  const bool adds = op == Op::sadd;
  return !Call(handle, Type::set, adds ? Call::Effect::changes : Call::Effect::removes,
               [&](Batch& batch, const Binding& self) {
                 const Borrowed key{self.elements_key};
                 batch.guard(expect::equals(adds ? "0" : "1"), Op::sismember, key, Borrowed{text});
                 batch.add(op, key, Borrowed{text});
               })
              .refused();
}

}  // namespace

bool Set::insert(const Value& member) const { return change_member(*handle(), member, Op::sadd); }

bool Set::erase(const Value& member) const { return change_member(*handle(), member, Op::srem); }

std::optional<Value> Set::pop() const {
  const Call call(*handle(), Type::set, Call::Effect::removes,
                  [](Batch& batch, const Binding& self) {
                    batch.guard(expect::equals("1"), Op::exists, self.elements_key);
                    batch.add(Op::spop, self.elements_key);
                  });
  if (call.refused()) return std::nullopt;
  return engine::decode_stored(handle()->space(), name(), call[0].text());
}

bool Set::contains(const Value& member) const {
  return engine::read_elements(*handle(), Type::set, Op::sismember, encode_scalar(member))
             .count() != 0;
}

ValueSet Set::union_with(const Value& other) const {
  return combined(*handle(), other, union_regions);
}

ValueSet Set::intersection_with(const Value& other) const {
  return combined(*handle(), other, intersection_regions);
}

ValueSet Set::difference_with(const Value& other) const {
  return combined(*handle(), other, difference_regions);
}

ValueSet Set::symmetric_difference_with(const Value& other) const {
  return combined(*handle(), other, symmetric_regions);
}

void Set::unite(const Value& other) const { combine(*handle(), other, union_regions); }

void Set::intersect(const Value& other) const { combine(*handle(), other, intersection_regions); }

void Set::subtract(const Value& other) const { combine(*handle(), other, difference_regions); }

void Set::symmetric_subtract(const Value& other) const {
  combine(*handle(), other, symmetric_regions);
}

ValueSet Set::snapshot() const { return engine::snapshot(*handle(), Type::set).as<ValueSet>(); }

PageIterator<Value> Set::begin() const {
  return PageIterator<Value>([scan = engine::ElementScan(handle(), Type::set)](
                                 std::vector<Value>& page) mutable { return scan.next(page); });
}

}  // namespace tenure
