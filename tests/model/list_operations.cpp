// Calls on lists, each beside what it means in the model.

#include <algorithm>

#include "driver.h"

namespace tenure::test {
namespace {

using End = List::End;

int index_of_end(End end) { return end == End::front ? 0 : -1; }

}  // namespace

void Driver::write_list(const Handle& handle) {
  const List list = handle.live.as<List>();
  const auto id = [&] { return resolve_typed(handle); };
  const int index = below(5) - 2;
  const End end = one_in(2) ? End::front : End::back;
  const int kind = below(16);
  const Value value = kind == 0 ? any_container(Type::list, 2) : any_value();
  const auto what = [&](const char* method) {
    return words(method, handle, index, end == End::front ? "front" : "back", value);
  };
  switch (kind) {
    case 0:
      return both(
          what("extend"), [&] { return list.extend(value.as<Array>()); },
          [&] {
            for (const Slot& slot : model_.store_elements(value)) push(id(), End::back, slot);
            return model_.nodes[id()].slots.size();
          });
    case 1:
      return both(what("set"), [&] { list.set(index, value); }, [&] { put(id(), index, value); });
    case 2:
      return both(
          what("insert"), [&] { list.insert(index, value); },
          [&] {
            std::vector<Slot>& slots = model_.change(id()).slots;
            if (std::abs(index) > std::ssize(slots)) refuse("NotFound");
            slots.insert((index < 0 ? slots.end() : slots.begin()) + index, model_.store(value));
          });
    case 3:
      return both(
          what("erase"), [&] { list.erase(index); },
          [&] {
            if (!take(id(), index)) refuse("NotFound");
          });
    case 4:
      return both(
          what("pop"), [&] { return seen(end == End::front ? list.pop_front() : list.pop_back()); },
          [&] { return pop(id(), index_of_end(end)); });
    case 5:
      return both(
          what("wait_pop"),
          [&] {
            return seen(end == End::front ? list.wait_pop_front(Millis(0))
                                          : list.wait_pop_back(Millis(0)));
          },
          [&] { return pop(id(), index_of_end(end)); });
    case 6:
    case 7:
    case 8: {
      const Handle other = any_handle(Type::list).value_or(handle);
      const End to = one_in(2) ? End::front : End::back;
      return both(
          words(what("move_to"), other, index_of_end(to)),
          [&] {
            const List target = other.live.as<List>();
            return seen(kind == 6 ? list.wait_move_to(target, Millis(0), {}, end, to)
                                  : list.move_to(target, end, to));
          },
          [&] {
            const Id source = id();
            const Id target = resolve_typed(other);
            std::optional<Slot> slot = take(source, index_of_end(end));
            if (!slot) return Value(none);
            // A move within a tree leaves that tree holding what it held.
            slot->fresh =
                model_.root(source) != model_.root(target) && model_.nodes.contains(slot->child);
            Value moved = model_.read(*slot);
            push(target, to, *slot);
            return moved;
          });
    }
    case 9:
      return both(
          what("swap with 0"), [&] { list.swap(0, index); },
          [&] {
            Slot* first = slot_at(id(), 0);
            Slot* second = slot_at(id(), index);
            if (first == nullptr || second == nullptr) refuse("NotFound");
            std::swap(*first, *second);
            model_.change(id());
          });
    case 10:
      return both(
          what("reverse or sort"),
          [&] {
            if (end == End::front) return list.reverse();
            index < 0 ? list.sort() : list.sort(std::less<>());
          },
          [&] {
            if (model_.nodes[id()].slots.empty()) return;
            std::vector<Slot>& slots = model_.change(id()).slots;
            if (end == End::front) return static_cast<void>(std::ranges::reverse(slots));
            std::multimap<Value, Slot> sorted;  // It keeps equal keys in their order.
            for (const Slot& slot : slots) sorted.emplace(model_.snapshot(slot), slot);
            std::ranges::transform(sorted, slots.begin(),
                                   [](const auto& entry) { return entry.second; });
          });
    case 11: {
      const Value wanted = value.is_live() ? value : any_plain(1);
      return both(
          words(what("count, index_of, remove"), wanted),
          [&] {
            return Array{list.count(wanted), list.index_of(wanted).value_or(999),
                         list.remove(wanted)};
          },
          [&] {
            const auto matches = [&](const Slot& slot) {
              return wanted.is_live() ? slot.child == model_.store(wanted).child
                                      : model_.snapshot(slot) == wanted;
            };
            const std::vector<Slot> slots = model_.nodes[id()].slots;
            const auto count = std::ranges::count_if(slots, matches);
            const auto first =
                count == 0 ? 999 : std::ranges::find_if(slots, matches) - slots.begin();
            return Array{count, first, take(id(), first).has_value()};
          });
    }
    default:
      return both(
          what("push"),
          [&] { return end == End::front ? list.push_front(value) : list.push_back(value); },
          [&] { return push(id(), end, model_.store(value)); });
  }
}

void Driver::read_list(const Handle& handle) {
  const List list = handle.live.as<List>();
  const int index = below(5) - 2;
  both(
      words("find, slice, shallow_copy, iterate", handle, index),
      [&] {
        Array each;
        for (const Value& element : list) each.push_back(seen(element));
        return Array{seen(list.find(index)), seen_each(list.slice(index)),
                     seen_each(list.shallow_copy()), each};
      },
      [&] {
        const Id id = resolve_typed(handle);
        const std::vector<Slot>& slots = model_.nodes[id].slots;
        Array all;
        Array slice;
        for (const Slot& slot : slots) {
          if (std::ssize(all) >= index + (index < 0 ? std::ssize(slots) : 0))
            slice.push_back(model_.read(slot));
          all.push_back(model_.read(slot));
        }
        const Slot* slot = slot_at(id, index);
        return Array{slot == nullptr ? none : model_.read(*slot), slice, all, all};
      });
}

}  // namespace tenure::test
