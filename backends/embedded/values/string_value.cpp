#include "embedded/values/string_value.h"

#include "embedded/word.h"

namespace tenure::embedded {
namespace {

// Appends are merged into the last chunk up to this many bytes, and each one rewrites that chunk.
constexpr size_t merged_chunk_size = 256;

// A longer chunk is split before it is overwritten, so that the next small write is cheap.
constexpr size_t patched_chunk_size = 4096;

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
  size_t index = chunk_at(offset);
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

void StringValue::write(size_t offset, std::string_view text) {
  static constexpr std::array<char, patched_chunk_size> zeros{};
  while (size() < offset) append({zeros.data(), std::min(zeros.size(), offset - size())});
  while (!text.empty() && offset < size()) {
    const size_t done = patch(offset, text.substr(0, size() - offset));
    offset += done;
    text.remove_prefix(done);
  }
  if (!text.empty()) append(text);
}

size_t StringValue::patch(size_t offset, std::string_view text) {
  if (box() == nullptr) {
    const std::string_view old = slot_.value.bytes;
    char* bytes = transaction_.scratch().allocate<char>(old.size());
    old.copy(bytes, old.size());
    text.copy(bytes + offset, text.size());
    assign({bytes, old.size()});
    return text.size();
  }
  size_t index = chunk_at(offset);
  for (; box()->at(index)->value().size() > patched_chunk_size; index = chunk_at(offset))
    split_chunk(index);
  Element* chunk = box()->at(index);
  std::string bytes(chunk->value());
  const size_t skipped = offset - offset_of(chunk);
  const size_t done = text.copy(bytes.data() + skipped, bytes.size() - skipped);
  put_chunk(chunk, index, offset_of(chunk), bytes);
  return done;
}

void StringValue::split_chunk(size_t index) {
  constexpr size_t most_pieces = 64;  // Each is an insertion into the middle of the box.
  Element* chunk = box()->at(index);
  const std::string_view text = chunk->value();
  const uint64_t offset = offset_of(chunk);
  const size_t piece = std::max(patched_chunk_size, (text.size() / most_pieces) + 1);
  for (size_t done = 0; done < text.size(); done += piece) {
    put_chunk(done == 0 ? chunk : nullptr, index++, offset + done, text.substr(done, piece));
  }
}

size_t StringValue::chunk_at(size_t offset) const {
  size_t index = 0;
  for (size_t step = std::bit_floor(box()->size()); step > 0; step /= 2) {
    if (index + step < box()->size() && offset_of(box()->at(index + step)) <= offset) index += step;
  }
  return index;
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
