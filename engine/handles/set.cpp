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

Texts members_of(Transaction& txn, const Value& set, size_t limit) {
  Texts texts;
  if (set.is_live()) {
    Node& node = engine::resolve_live(txn, *set.live());
    txn.limit_size(node, limit);
    for (const Reply& member : txn.elements(node)) texts.push_back(member.text());
  } else {
    for (const Value& member : set.as<ValueSet>()) texts.push_back(txn.keep(encode_scalar(member)));
  }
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
  handle.transact(Type::set, [&](Transaction& txn, Node& self) {
    const Overlap overlap =
        overlap_of(txn, self, members_of(txn, set, engine::max_tree_elements), keep.only_here);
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
  handle.transact(Type::set, [&](Transaction& txn, Node& self) {
    const Overlap overlap =
        overlap_of(txn, self, members_of(txn, set, engine::max_write_elements), false);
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
