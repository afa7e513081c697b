#include "embedded/values/string_value.h"

#include "embedded/word.h"

namespace tenure::embedded {
namespace {

// Appends are merged into the last chunk up to this size, and each one rewrites that chunk.
constexpr size_t merged_chunk_size = 256;

uint64_t offset_of(const Element* chunk) { return Word::read<uint64_t>(chunk->name()); }

}  // namespace

size_t StringValue::size() const {
  if (box() == nullptr) return slot_.value.bytes.size();
  const Element* last = box()->at(box()->size() - 1);
  return offset_of(last) + last->value().size();
}

std::string_view StringValue::slice(size_t offset, size_t length) const {
  if (box() == nullptr) return slot_.value.bytes.substr(offset, length);
  if (box()->size() == 1) return box()->at(0)->value().substr(offset, length);
  size_t index = 0;
  for (size_t step = std::bit_floor(box()->size()); step > 0; step /= 2) {
    if (index + step < box()->size() && offset_of(box()->at(index + step)) <= offset) index += step;
  }
  char* text = transaction_.scratch().allocate<char>(length);
  for (size_t done = 0; done < length; ++index) {
    const Element* chunk = box()->at(index);
    done += chunk->value().copy(text + done, length - done, offset + done - offset_of(chunk));
  }
  return {text, length};
}

void StringValue::assign(std::string_view text) {
  if (text.size() <= small_limit(Type::string)) {
    transaction_.assign(slot_, Type::string, text);
    return;
  }
  transaction_.assign_box(slot_, Type::string);
  put_chunk(nullptr, 0, 0, text);
}

void StringValue::append(std::string_view text) {
  if (box() == nullptr) {
    assign(join(slot_.value.bytes, text));
    return;
  }
  if (text.empty()) return;
  const size_t chunks = box()->size();
  Element* last = box()->at(chunks - 1);
  if (last->value().size() + text.size() <= merged_chunk_size) {
    put_chunk(last, chunks - 1, offset_of(last), join(last->value(), text));
  } else {
    put_chunk(nullptr, chunks, size(), text);
  }
}

std::string_view StringValue::join(std::string_view head, std::string_view tail) const {
  char* text = transaction_.scratch().allocate<char>(head.size() + tail.size());
  tail.copy(text + head.copy(text, head.size()), tail.size());
  return {text, head.size() + tail.size()};
}

void StringValue::put_chunk(Element* out, size_t index, uint64_t offset, std::string_view text) {
  transaction_.exchange(slot_, out, Element::make({Word(offset).text(), 0}, text), index);
}

}  // namespace tenure::embedded
