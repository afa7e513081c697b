// Calls on any container, on dicts and on sets, each beside what it means in the model.

#include <algorithm>

#include "driver.h"

namespace tenure::test {

Slot* Driver::slot_at(Id id, const Value& key) {
  std::vector<Slot>& slots = model_.nodes.at(id).slots;
  if (model_.nodes[id].type != Type::list) {
    const auto found = std::ranges::find(slots, key, &Slot::key);
    return found == slots.end() ? nullptr : &*found;
  }
  const int64_t index = key.as<int64_t>() + (key.as<int64_t>() < 0 ? std::ssize(slots) : 0);
  return index >= 0 && index < std::ssize(slots) ? &slots[index] : nullptr;
}

void Driver::put(Id id, const Value& key, const Value& value) {
  Node& node = model_.change(id);
  if (Slot* slot = slot_at(id, key)) {
    *slot = model_.store(value, key);
  } else {
    if (node.type == Type::list) refuse("NotFound");
    node.slots.push_back(model_.store(value, key));
  }
}

size_t Driver::push(Id id, List::End end, const Slot& slot) {
  std::vector<Slot>& slots = model_.change(id).slots;
  slots.insert(end == List::End::front ? slots.begin() : slots.end(), slot);
  return slots.size();
}

std::optional<Slot> Driver::take(Id id, const Value& key) {
  const Slot* slot = slot_at(id, key);
  if (slot == nullptr) return std::nullopt;
  Slot taken = *slot;
  std::vector<Slot>& slots = model_.change(id).slots;
  slots.erase(slots.begin() + (slot - slots.data()));
  return taken;
}

Value Driver::pop(Id id, const Value& key) {
  const std::optional<Slot> slot = take(id, key);
  return slot ? model_.snapshot(*slot) : none;
}

Value Driver::increment_key(Id id, const Value& key, int by) {
  const Slot* slot = slot_at(id, key);
  if (slot != nullptr && slot->scalar.type() != Type::integer) refuse("TypeError");
  const int64_t sum = (slot == nullptr ? 0 : slot->scalar.as<int64_t>()) + by;
  put(id, key, sum);
  return sum;
}

void Driver::use_container(const Handle& handle) {
  const Type type = handle.live.type();
  if (one_in(15)) {
    const auto with_type = [&](const auto& work) {
      if (type == Type::list) return work(handle.live.as<List>());
      return type == Type::dict ? work(handle.live.as<Dict>()) : work(handle.live.as<Set>());
    };
    return both(
        words("size, clear", handle),
        [&] {
          return with_type([](const Container& container) {
            const size_t size = container.size();
            container.clear();
            return size;
          });
        },
        [&] {
          const Id id = resolve_typed(handle);
          const size_t size = model_.nodes[id].slots.size();
          if (size > 0) model_.change(id).slots.clear();
          return size;
        });
  }
  if (type == Type::set) return use_set(handle);
  if (type == Type::dict) return use_dict(handle);
  return one_in(6) ? read_list(handle) : write_list(handle);
}

void Driver::use_dict(const Handle& handle) {
  const Dict dict = handle.live.as<Dict>();
  const auto id = [&] { return resolve_typed(handle); };
  const Value key = any_key();
  const int kind = below(10);
  const Value value = kind == 0 ? any_container(Type::dict, 2) : any_value();
  const auto what = [&](const char* method) { return words(method, handle, key, value); };
  switch (kind) {
    case 0:
      return both(
          what("merge"), [&] { dict.merge(value.as<Map>()); },
          [&] {
            const Id target = id();
            for (const auto& [each, item] : value.as<Map>()) put(target, each, item);
          });
    case 1:
      return both(
          what("set_if_absent"), [&] { return dict.set_if_absent(key, value); },
          [&] {
            const bool absent = slot_at(id(), key) == nullptr;
            if (absent) put(id(), key, value);
            return absent;
          });
    case 2:
      return both(
          what("erase"), [&] { return dict.erase(key); },
          [&] { return take(id(), key).has_value(); });
    case 3:
      return both(what("pop"), [&] { return seen(dict.pop(key)); }, [&] { return pop(id(), key); });
    case 4:
      return both(
          what("increment"), [&] { return dict.increment(key, -1); },
          [&] { return increment_key(id(), key, -1); });
    case 5:
      return both(
          what("find, contains, keys, values, iterate"),
          [&] {
            const auto seen_items = [](const auto& items) {
              Map result;
              for (const auto& [name, item] : items) result.insert_or_assign(name, seen(item));
              return result;
            };
            return Array{
                seen(dict.find(key)),           dict.contains(key), dict.keys(),
                seen_each(dict.values()),       seen_items(dict),   seen_items(dict.items()),
                seen_items(dict.shallow_copy())};
          },
          [&] {
            Map all;
            for (const Slot& slot : model_.nodes[id()].slots)
              all.insert_or_assign(slot.key, model_.read(slot));
            Array keys;
            Array values;
            for (const auto& [name, item] : all) {
              keys.push_back(name);
              values.push_back(item);
            }
            return Array{all.contains(key) ? all.at(key) : none,
                         all.contains(key),
                         keys,
                         values,
                         all,
                         all,
                         all};
          });
    default:
      return both(what("set"), [&] { dict.set(key, value); }, [&] { put(id(), key, value); });
  }
}

void Driver::use_set(const Handle& handle) {
  const Set set = handle.live.as<Set>();
  const auto id = [&] { return resolve_typed(handle); };
  const Value member = any_key();
  const int kind = below(8);
  if (kind == 4) {
    std::optional<Value> popped;
    return both(
        words("pop", handle),
        [&] {
          popped = set.pop();
          return popped.has_value();
        },
        [&] {
          return popped ? take(id(), *popped).has_value() : !model_.nodes[id()].slots.empty();
        });
  }
  if (kind == 5) {
    return both(
        words("erase", handle, member), [&] { return set.erase(member); },
        [&] { return take(id(), member).has_value(); });
  }
  if (kind > 5) {
    return both(
        words("contains, insert, iterate", handle, member),
        [&] {
          Array result{set.contains(member), set.insert(member), set.shallow_copy()};
          ValueSet each;
          for (const Value& found : set) each.insert(found);
          result.push_back(each);
          return result;
        },
        [&] {
          const bool absent = slot_at(id(), member) == nullptr;
          if (absent) put(id(), member, {});
          return Array{!absent, absent, model_.snapshot(id()), model_.snapshot(id())};
        });
  }

  struct Algebra {
    const char* name;
    ValueSet (Set::*plain)(const Value&) const;
    void (Set::*in_place)(const Value&) const;
    bool keeps_own, keeps_common, adds_other;
  };
  static const std::vector<Algebra> algebra = {
      {"unite", &Set::union_with, &Set::unite, true, true, true},
      {"intersect", &Set::intersection_with, &Set::intersect, false, true, false},
      {"subtract", &Set::difference_with, &Set::subtract, true, false, false},
      {"symmetric_subtract", &Set::symmetric_difference_with, &Set::symmetric_subtract, true, false,
       true},
  };
  const Algebra& rule = algebra[kind];
  const std::optional<Handle> live = one_in(2) ? any_handle(Type::set) : std::nullopt;
  const Value other = live ? live->live : any_container(Type::set, 1);
  both(
      words(rule.name, handle, live ? words(*live) : words(other)),
      [&] {
        ValueSet result = (set.*rule.plain)(other);
        (set.*rule.in_place)(other);
        return result;
      },
      [&] {
        const auto own = model_.snapshot(id()).as<ValueSet>();
        const auto others = (live ? model_.snapshot(resolve_typed(*live)) : other).as<ValueSet>();
        ValueSet result;
        for (const Value& each : own) {
          if (others.contains(each) ? rule.keeps_common : rule.keeps_own) result.insert(each);
        }
        for (const Value& each : others) {
          if (rule.adds_other && !own.contains(each)) result.insert(each);
        }
        if (Value(result) != Value(own)) model_.update(id(), result);
        return result;
      });
}

}  // namespace tenure::test
