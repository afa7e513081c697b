// Set's unions, intersections and differences.

#include "graph/live.h"
#include "graph/snapshot.h"
#include "handles/copies.h"
#include "handles/handle.h"
#include "layout/limits.h"
#include "values/element.h"
#include "values/measure.h"

#include <tenure/set.h>

#include <absl/container/flat_hash_set.h>

namespace tenure {

using namespace engine;

namespace {

using Texts = std::vector<std::string_view>;

// The three regions of two overlapping sets. An operation is the regions that it keeps.
struct Regions {
  bool only_here = false;
  bool both = false;
  bool only_there = false;
};
constexpr Regions union_regions{.only_here = true, .both = true, .only_there = true};
constexpr Regions intersection_regions{.both = true};
constexpr Regions difference_regions{.only_here = true};
constexpr Regions symmetric_regions{.only_here = true, .only_there = true};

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
  if (set.is_live()) return members_of(txn, resolve_live(txn, *set.live()), limit);
  Texts texts;
  for (const Value& member : set.as<ValueSet>()) texts.push_back(txn.keep(encode_scalar(member)));
  return texts;
}

// All three regions, by reading the whole of this set.
Overlap read_overlap(Transaction& txn, Node& self, const Texts& theirs) {
  Overlap overlap;
  txn.limit_size(self, max_tree_elements);
  absl::flat_hash_set<std::string_view> unmatched(theirs.begin(), theirs.end());
  for (const Reply& member : txn.elements(self)) {
    (unmatched.erase(member.text()) != 0 ? overlap.both : overlap.only_here)
        .push_back(member.text());
  }
  overlap.only_there.assign(unmatched.begin(), unmatched.end());
  return overlap;
}

// All but `only_here`, by asking about the other's members.
Overlap probe_overlap(Transaction& txn, Node& self, const Texts& theirs) {
  Overlap overlap;
  if (theirs.empty()) return overlap;
  txn.rely_on(*self.record, Record::Part::rev);
  const Reply& held = txn.want_reply(Op::smismember, txn.elements_key(self), theirs);
  txn.fetch();
  for (size_t i = 0; i < theirs.size(); ++i) {
    (held.items()[i].integer() != 0 ? overlap.both : overlap.only_there).push_back(theirs[i]);
  }
  return overlap;
}

// The regions of this set and `other`, at least `both` and those that are needed. Where neither
// set has to be read whole, it reads the smaller one.
Overlap overlap_with(Transaction& txn, Node& self, const Value& other, size_t limit,
                     Regions needed) {
  if (other.is_live() && !needed.only_there) {
    Node& node = resolve_live(txn, *other.live());
    const Reply& own_size = txn.want_fact(Op::scard, txn.elements_key(self));
    const int64_t size = txn.fact(Op::scard, txn.elements_key(node)).integer();
    if (own_size.integer() < size && std::cmp_less_equal(size, limit)) {
      Overlap mirrored = probe_overlap(txn, node, members_of(txn, self, limit));
      return {std::move(mirrored.only_there), std::move(mirrored.both), {}};
    }
  }
  const Texts theirs = members_of(txn, other, limit);
  return needed.only_here ? read_overlap(txn, self, theirs) : probe_overlap(txn, self, theirs);
}

// As Handle::transact. A live operand is found in the same round trip.
void transact_with(Handle& handle, const Value& other,
                   absl::FunctionRef<void(Transaction&, Node&)> body) {
  transact(handle.space(), handle.name(), [&](Transaction& txn) {
    if (other.is_live()) want_live(txn, *other.live());
    body(txn, handle.resolve(txn, Type::set));
  });
}

// `other` as a set that one transaction with `handle` can read.
Value operand(const Handle& handle, const Value& other, size_t limit) {
  const std::string subject = handle.space().describe(handle.name());
  if (other.type() != Type::set) {
    throw TypeError(
        cat(subject, ": the other operand must be a set, not ", type_name(other.type())));
  }
  const bool is_elsewhere =
      other.is_live() && !other.live()->handle->space().is_same_as(handle.space());
  if (is_elsewhere && other.as<Set>().size() > limit) throw_too_many(subject, limit);
  Value set = is_elsewhere ? copy_all_levels(*other.live()->handle, Type::set) : other;
  Measure measure;
  measure.add(set);
  check_limits(handle.space(), handle.name(), measure, limit);
  return set;
}

ValueSet combination(Handle& handle, const Value& other, Regions keep) {
  const Value set = operand(handle, other, max_tree_elements);
  std::vector<Value> members;
  transact_with(handle, set, [&](Transaction& txn, Node& self) {
    const Overlap overlap = overlap_with(txn, self, set, max_tree_elements, keep);
    members.clear();
    const auto add = [&](const Texts& texts) {
      for (const std::string_view text : texts) {
        members.push_back(decode_stored(txn.space(), handle.name(), text));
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
  const std::string key = txn.elements_key(self);
  txn.rely_on(*self.record, Record::Part::rev);
  if (txn.fact(Op::scard, key).integer() == std::ssize(members)) return;
  txn.write(Op::unlink, key);
  if (!members.empty()) txn.write(Op::sadd, key, members);
  txn.mark_as_freeing_memory();
  txn.changed(self);
}

void combine_in_place(Handle& handle, const Value& other, Regions keep) {
  const Value set = operand(handle, other, max_write_elements);
  transact_with(handle, set, [&](Transaction& txn, Node& self) {
    const Overlap overlap = overlap_with(txn, self, set, max_write_elements,
                                         {.both = true, .only_there = keep.only_there});
    if (!keep.only_here) return keep_only(txn, self, overlap.both);
    const Texts none;
    const Texts& removed = keep.both ? none : overlap.both;
    const bool adds = keep.only_there && !overlap.only_there.empty();
    if (!adds && removed.empty()) return;
    const std::string key = txn.elements_key(self);
    if (adds) txn.write(Op::sadd, key, overlap.only_there);
    if (!removed.empty()) txn.write(Op::srem, key, removed);
    if (!adds) txn.mark_as_freeing_memory();
    txn.changed(self);
  });
}

}  // namespace

ValueSet Set::union_with(const Value& other) const {
  return combination(*handle(), other, union_regions);
}

ValueSet Set::intersection_with(const Value& other) const {
  return combination(*handle(), other, intersection_regions);
}

ValueSet Set::difference_with(const Value& other) const {
  return combination(*handle(), other, difference_regions);
}

ValueSet Set::symmetric_difference_with(const Value& other) const {
  return combination(*handle(), other, symmetric_regions);
}

void Set::unite(const Value& other) const { combine_in_place(*handle(), other, union_regions); }

void Set::intersect(const Value& other) const {
  combine_in_place(*handle(), other, intersection_regions);
}

void Set::subtract(const Value& other) const {
  combine_in_place(*handle(), other, difference_regions);
}

void Set::symmetric_subtract(const Value& other) const {
  combine_in_place(*handle(), other, symmetric_regions);
}

}  // namespace tenure
