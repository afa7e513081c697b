#include "embedded/values/list_value.h"

#include <ranges>

#include "embedded/packed.h"
#include "embedded/word.h"

namespace tenure::embedded {
namespace {

// A boxed element is named by its position. Pushes leave gaps, so that an insertion seldom renames
// its neighbours' rows. There is room for 2^47 pushes at each end.
constexpr uint64_t first_position = uint64_t{1} << 63U;
constexpr uint64_t gap = uint64_t{1} << 16U;
// Enough for eight insertions at one place before its neighbours move again.
constexpr uint64_t least_gap_after_spreading = 256;

// Writing an element anew costs about as much as shifting this many along the deque.
constexpr size_t shifts_per_rewrite = 512;

}  // namespace

size_t ListValue::size() const {
  return box() != nullptr ? box()->size() : packed::count(slot_.value.bytes);
}

std::string_view ListValue::at(size_t index) const {
  if (box() != nullptr) return box()->at(index)->value();
  return packed::Reader(slot_.value.bytes).skip(index).next();
}

void ListValue::walk(End from, size_t first, size_t count,
                     absl::FunctionRef<bool(size_t, std::string_view)> visit) const {
  absl::InlinedVector<std::string_view, 32> small;
  for (packed::Reader reader(slot_.value.bytes); !reader.done();) small.push_back(reader.next());
  const size_t length = box() != nullptr ? box()->size() : small.size();
  for (size_t step = first; step < length && step - first < count; ++step) {
    const size_t index = from == End::front ? step : length - 1 - step;
    if (!visit(index, box() != nullptr ? box()->at(index)->value() : small[index])) return;
  }
}

void ListValue::push(End end, std::string_view text) {
  insert(end == End::front ? 0 : size(), text);
}

void ListValue::drop(End end, size_t count) {
  if (count == 0) return;
  const size_t length = size();
  if (count == length) {
    transaction_.clear(slot_);
  } else if (box() == nullptr) {
    splice(end == End::front ? 0 : length - count, count, {});
  } else {
    for (size_t i = 0; i < count; ++i) {
      const size_t index = end == End::front ? 0 : length - 1 - i;
      transaction_.exchange(slot_, box()->at(index), nullptr, index);
    }
  }
}

void ListValue::insert(size_t index, std::string_view text) {
  if (box() == nullptr) {
    if (splice(index, 0, {text})) return;
    move_to_box();
  }
  put(nullptr, index, free_position(index), text);
}

void ListValue::set(size_t index, std::string_view text) {
  if (box() == nullptr) {
    if (splice(index, 1, {text})) return;
    move_to_box();
  }
  put(box()->at(index), index, position(index), text);
}

void ListValue::erase(std::span<const size_t> indexes) {
  const size_t length = size();
  if (indexes.size() == length) {
    transaction_.clear(slot_);
    return;
  }
  size_t shifts = 0;
  for (const size_t index : indexes) shifts += std::min(index, length - index);
  if (box() != nullptr && shifts > shifts_per_rewrite * length) {
    rebuild_without(indexes);
    return;
  }
  for (const size_t index : std::views::reverse(indexes)) {
    if (box() == nullptr) {
      splice(index, 1, {});
    } else {
      transaction_.exchange(slot_, box()->at(index), nullptr, index);
    }
  }
}

bool ListValue::splice(size_t first, size_t count, std::initializer_list<std::string_view> items) {
  packed::Reader reader(slot_.value.bytes);
  const size_t begin = reader.skip(first).offset();
  return transaction_.splice(slot_, Type::list, begin, reader.skip(count).offset(), items);
}

void ListValue::move_to_box() {
  packed::Reader reader(slot_.value.bytes);
  transaction_.assign_box(slot_, Type::list);
  while (!reader.done()) put(nullptr, size(), free_position(size()), reader.next());
}

void ListValue::rebuild_without(std::span<const size_t> indexes) {
  const ListBox& old = *box();
  transaction_.assign_box(slot_, Type::list);
  for (size_t index = 0; index < old.size(); ++index) {
    if (!indexes.empty() && indexes.front() == index) {
      indexes = indexes.subspan(1);
    } else {
      push(End::back, old.at(index)->value());
    }
  }
}

uint64_t ListValue::position(size_t index) const {
  return Word::read<uint64_t>(box()->at(index)->name());
}

uint64_t ListValue::free_position(size_t index) {
  if (size() == 0) return first_position;
  if (index == 0) return position(0) - gap;
  if (index == size()) return position(index - 1) + gap;
  if (position(index) - position(index - 1) < 2) spread_around(index);
  return position(index - 1) + ((position(index) - position(index - 1)) / 2);
}

// Spaces out the elements of the smallest window around `index` that has room enough.
void ListValue::spread_around(size_t index) {
  for (size_t reach = 1;; reach *= 2) {
    const size_t first = index - std::min(index, reach);
    const size_t last = std::min(size() - 1, index + reach);
    const size_t steps = last - first;
    const uint64_t low = position(first) - (first == 0 ? steps * gap : 0);
    const uint64_t high = position(last) + (last == size() - 1 ? steps * gap : 0);
    const uint64_t stride = (high - low) / steps;
    if (stride < least_gap_after_spreading) continue;
    for (size_t i = first; i <= last; ++i)
      put(box()->at(i), i, low + ((i - first) * stride), at(i));
    return;
  }
}

void ListValue::put(Element* out, size_t index, uint64_t position, std::string_view text) {
  transaction_.exchange(slot_, out, Element::make({Word(position).text(), 0}, text), index);
}

}  // namespace tenure::embedded
