// Set's methods for one member, and those that read all.

#include "graph/snapshot.h"
#include "handles/call.h"
#include "handles/copies.h"
#include "handles/scan.h"
#include "values/element.h"

#include <tenure/set.h>

namespace tenure {

using namespace engine;

namespace {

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
  return decode_stored(handle()->space(), name(), call[0].text());
}

bool Set::contains(const Value& member) const {
  return read_elements(*handle(), Type::set, Op::sismember, encode_scalar(member)).count() != 0;
}

ValueSet Set::snapshot() const { return copy_all_levels(*handle(), Type::set).as<ValueSet>(); }

PageIterator<Value> Set::begin() const {
  return PageIterator<Value>([scan = ElementScan(handle(), Type::set)](
                                 std::vector<Value>& page) mutable { return scan.next(page); });
}

}  // namespace tenure
