// How a Reader reads a container's referrers.
//
// Most containers have one and a few have very many, so a short first page can be read on the mere
// chance that it is needed, and usually holds them all.

#include "graph/reader.h"

namespace tenure::engine {
namespace {

constexpr std::string_view first_page_size = "16";

// Null unless the first page has arrived.
const Reply* entries_on_first_page(const Record& record) {
  const Reply* page = record.first_referrers;
  return page == nullptr || page->is_nil() ? nullptr : &page->items()[1];
}

}  // namespace

void Reader::want_first_referrers(Record& record) {
  if (record.first_referrers != nullptr) return;
  record.first_referrers = &want_reply(Op::hscan, keys().referrers(record.name), Borrowed{"0"},
                                       Borrowed{"COUNT"}, Borrowed{first_page_size});
}

void Reader::want_referrers(Record& record) {
  if (record.is_loaded()) rely_on(record, Record::Part::refrev);
  if (record.referrers != nullptr) return;
  const Reply* entries = entries_on_first_page(record);
  const bool has_all = entries != nullptr && record.first_referrers->items()[0].text() == "0";
  record.referrers = has_all ? entries : &want_reply(Op::hgetall, keys().referrers(record.name));
}

std::span<const Reply> Reader::referrers(const Node& node) {
  want_referrers(*node.record);
  if (node.record->referrers->is_nil()) fetch();
  return node.record->referrers->items();
}

std::span<const Reply> Reader::first_referrers(const Node& node) {
  rely_on(*node.record, Record::Part::refrev);
  want_first_referrers(*node.record);
  if (node.record->first_referrers->is_nil()) fetch();
  return entries_on_first_page(*node.record)->items();
}

const Reply& Reader::want_slots_held(const Node& node, std::string_view referrer) {
  const std::string key = keys().referrers(node.was.name);
  if (const Reply* page = entries_on_first_page(*node.record)) {
    const std::span<const Reply> entries = page->items();
    for (size_t i = 0; i + 1 < entries.size(); i += 2) {
      if (entries[i].text() != referrer) continue;
      assume(entries[i + 1], Op::hget, key, referrer);
      return entries[i + 1];
    }
  }
  return want_fact(Op::hget, key, referrer);
}

}  // namespace tenure::engine
