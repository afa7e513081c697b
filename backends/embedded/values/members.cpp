#include "embedded/values/members.h"

#include "embedded/word.h"

namespace tenure::embedded {
namespace {

// Names are mostly a few bytes, or differ early, and a loop settles those sooner than a call.
bool is_same(std::string_view left, std::string_view right) {
  constexpr size_t most_compared_singly = 8;
  if (left.size() != right.size()) return false;
  if (left.size() > most_compared_singly) return left[0] == right[0] && left == right;
  for (size_t i = 0; i < left.size(); ++i) {
    if (left[i] != right[i]) return false;
  }
  return true;
}

}  // namespace

size_t Members::size() const {
  return box() != nullptr ? box()->size() : packed::count(slot_.value.bytes) / items_per_member();
}

Members::Place Members::locate(std::string_view name) const {
  packed::Reader reader(slot_.value.bytes);
  while (!reader.done()) {
    const size_t begin = reader.offset();
    const std::string_view candidate = reader.next();
    const std::string_view value = next_value(reader);
    if (is_same(candidate, name)) return {begin, reader.offset(), value};
  }
  return {reader.offset(), reader.offset(), {}};
}

std::optional<std::string_view> Members::find(std::string_view name) const {
  if (box() == nullptr) {
    const Place place = locate(name);
    return place.found() ? std::optional(place.value) : std::nullopt;
  }
  const Element* element = box()->table().find(Name(name));
  return element != nullptr ? std::optional(element->value()) : std::nullopt;
}

void Members::for_each(Visit visit) const { scan(0, SIZE_MAX, visit); }

uint64_t Members::scan(uint64_t cursor, size_t count, Visit visit) const {
  if (box() != nullptr) {
    const auto on_element = [&](const Element& element) { visit(element.name(), element.value()); };
    return box()->table().scan(cursor, count, on_element) % NameTable<Element>::end_cursor;
  }
  for (packed::Reader reader(slot_.value.bytes); !reader.done();) {
    const std::string_view name = reader.next();
    visit(name, next_value(reader));
  }
  return 0;
}

std::string_view Members::pick(uint64_t random) const {
  if (box() != nullptr) return box()->table().pick(random).name();
  const size_t index = random % std::max<size_t>(size(), 1);
  return packed::Reader(slot_.value.bytes).skip(index * items_per_member()).next();
}

bool Members::put(std::string_view name, std::string_view value) {
  if (type_ == Type::hash) slot_.rewritten = true;
  if (box() == nullptr) {
    const Place place = locate(name);
    if (place.found() && place.value == value) return false;
    if (put_packed(place, name, value)) return !place.found();
    move_to_box();
  }
  const Name hashed(name);
  Element* old = box()->table().find(hashed);
  if (old == nullptr || old->value() != value) {
    transaction_.exchange(slot_, old, Element::make(hashed, value));
  }
  return old == nullptr;
}

bool Members::put_packed(const Place& place, std::string_view name, std::string_view value) {
  if (type_ == Type::set) return transaction_.splice(slot_, type_, place.begin, place.end, {name});
  if (!transaction_.splice(slot_, type_, place.begin, place.end, {name, value})) return false;
  if (type_ == Type::hash || size() == 1) return true;
  // Now that it is known to fit, a sorted set's member moves to its rank.
  erase(name);
  const std::pair key(Word::read<double>(value), name);
  const size_t rank = count_while(
      [&](std::string_view member, double score) { return std::pair(score, member) < key; });
  const size_t offset = packed::Reader(slot_.value.bytes).skip(2 * rank).offset();
  return transaction_.splice(slot_, type_, offset, offset, {name, value});
}

void Members::move_to_box() {
  packed::Reader reader(slot_.value.bytes);
  transaction_.assign_box(slot_, type_);
  while (!reader.done()) {
    const Name name(reader.next());
    transaction_.exchange(slot_, nullptr, Element::make(name, next_value(reader)));
  }
}

bool Members::erase(std::string_view name) {
  if (box() == nullptr) {
    const Place place = locate(name);
    return place.found() && transaction_.splice(slot_, type_, place.begin, place.end, {});
  }
  Element* element = box()->table().find(Name(name));
  if (element != nullptr) transaction_.exchange(slot_, element, nullptr);
  return element != nullptr;
}

size_t Members::count_while(RankedBox::Test test) const {
  if (box() != nullptr) return static_cast<RankedBox*>(box())->count_while(test);
  size_t count = 0;
  for_each([&](std::string_view member, std::string_view score) {
    if (test(member, Word::read<double>(score))) ++count;
  });
  return count;
}

void Members::visit_ranks(size_t first, size_t count, RankedBox::Visit visit) const {
  if (count == 0) return;
  if (box() != nullptr) {
    static_cast<RankedBox*>(box())->visit_ranks(first, count, visit);
    return;
  }
  packed::Reader reader(slot_.value.bytes);
  for (reader.skip(2 * first); count > 0; --count) {
    const std::string_view member = reader.next();
    visit(member, Word::read<double>(reader.next()));
  }
}

}  // namespace tenure::embedded
