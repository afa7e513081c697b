// How a Reader reads a container's elements.
//
// The first page is of bounded size and usually holds them all. For the rare container that has
// more, the caller can learn the size before it pays for the rest. That comes in further pages, so
// no read keeps a server silent for long, and the guard on `rev` proves that they fit together.

#include "graph/reader.h"
#include "layout/elements.h"
#include "layout/limits.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

namespace tenure::engine {
namespace {

// A few hundred milliseconds of a Redis's time.
constexpr size_t elements_per_page = 250'000;

std::span<const Reply> texts_in(Type type, const Reply& page) {
  return type == Type::list || page.items().empty() ? page.items() : page.items()[1].items();
}

bool is_last(Type type, const Reply& page, size_t asked) {
  return type == Type::list ? page.items().size() < asked : page.items()[0].text() == "0";
}

// A scan may give an element twice.
void drop_repeats(std::vector<Reply>& texts, size_t step) {
  absl::flat_hash_set<std::string_view> seen;
  size_t kept = 0;
  for (size_t i = 0; i + step <= texts.size(); i += step) {
    if (!seen.insert(texts[i].text()).second) continue;
    for (size_t part = 0; part < step; ++part) texts[kept++] = texts[i + part];
  }
  texts.resize(kept);
}

}  // namespace

const Reply& Reader::want_page(const Record& record, Type type, size_t count, size_t start,
                               std::string_view cursor) {
  const std::string key = keys().elements(record.name);
  if (type == Type::list) return want_reply(Op::lrange, key, start, start + count - 1);
  // Some versions of Redis count a dict's keys and its values.
  return want_reply(scan_elements_op(type), key, cursor, Borrowed{"COUNT"},
                    count * texts_per_element(type));
}

void Reader::want_elements(Record& record, Type type, size_t first_page) {
  if (record.is_loaded()) rely_on(record, Record::Part::rev);
  if (record.first_page != nullptr) return;
  record.first_page = &want_page(record, type, first_page, 0, "0");
  record.first_page_size = first_page;
}

bool Reader::has_all_elements(const Node& node) {
  Record& record = *node.record;
  want_elements(record, node.type);
  if (record.first_page->is_nil()) fetch();
  return record.all_pages != nullptr ||
         is_last(node.type, *record.first_page, record.first_page_size);
}

void Reader::want_size(const Node& node) {
  if (has_all_elements(node) || node.record->size != nullptr) return;
  node.record->size = &want_reply(size_op(node.type), keys().elements(node.record->name));
}

size_t Reader::size(const Node& node) {
  if (has_all_elements(node)) return elements(node).size() / texts_per_element(node.type);
  want_size(node);
  if (node.record->size->is_nil()) fetch();
  return static_cast<size_t>(node.record->size->integer());
}

void Reader::limit_size(const Node& node, size_t limit) {
  if (size(node) > limit) throw_too_many(space_.describe(subject_), limit);
}

void Reader::load_elements(std::span<const Node* const> nodes) {
  struct Progress {
    const Node* node;
    const Reply* page;
    size_t asked;
    std::vector<Reply> texts = {};
  };
  std::vector<Progress> open;
  for (const Node* node : nodes) {
    if (has_all_elements(*node)) continue;
    want_size(*node);
    open.push_back({node, node->record->first_page, node->record->first_page_size});
  }
  while (!open.empty()) {
    fetch();
    size_t queued = 0;
    for (Progress& progress : open) {
      const Node& node = *progress.node;
      const size_t step = texts_per_element(node.type);
      const size_t count = size(node);
      const std::span<const Reply> page = texts_in(node.type, *progress.page);
      progress.texts.reserve(count * step);
      progress.texts.insert(progress.texts.end(), page.begin(), page.end());
      if (is_last(node.type, *progress.page, progress.asked)) {
        if (node.type != Type::list && progress.texts.size() != count * step) {
          drop_repeats(progress.texts, step);
        }
        node.record->all_pages = &joined_pages_.emplace_front(std::move(progress.texts));
        continue;
      }
      if (queued >= elements_per_page) {
        fetch();
        queued = 0;
      }
      queued += count;
      progress.asked = elements_per_page;
      progress.page = &want_page(*node.record, node.type, progress.asked, progress.texts.size(),
                                 progress.page->items()[0].text());
    }
    std::erase_if(open, [](const Progress& one) { return one.node->record->all_pages != nullptr; });
  }
}

std::span<const Reply> Reader::elements(const Node& node) {
  if (!has_all_elements(node)) load_elements(std::array{&node});
  const Record& record = *node.record;
  return record.all_pages != nullptr ? *record.all_pages : texts_in(node.type, *record.first_page);
}

}  // namespace tenure::engine
