#include "upkeep/stored_key.h"

#include "layout/names.h"

namespace tenure::engine {

std::optional<StoredKey> StoredKey::parse(std::string_view key) {
  using namespace key_kind;
  for (const std::string_view kind : {record, elements, referrers, members, shared, links}) {
    if (key.starts_with(kind)) return StoredKey{kind, key.substr(kind.size())};
  }
  return std::nullopt;
}

std::vector<StoredKey> load_page(Reader& reader, std::span<const std::string> keys) {
  std::vector<StoredKey> page;
  for (const std::string& text : keys) {
    if (const std::optional<StoredKey> key = StoredKey::parse(text)) {
      page.push_back(*key);
      reader.want(key->name);
    }
  }
  reader.fetch();
  std::vector<std::string_view> ids;
  for (const StoredKey& key : page) {
    const Record& record = reader.want(key.name);
    if (!record.head.name.empty()) reader.want(record.head.name);
    if (record.is(Head::Kind::alias)) ids.push_back(record.head.id);
    if (is_id(record.owner)) ids.push_back(record.owner);
  }
  reader.load_nodes(ids);
  return page;
}

bool is_in_draft(Reader& reader, std::string_view id) {
  const Record& record = reader.record(id);
  return record.is(Head::Kind::draft) ||
         (record.is(Head::Kind::member) && reader.record(record.head.id).is(Head::Kind::draft));
}

bool is_garbage(Reader& reader, const StoredKey& key) {
  const Record& record = reader.record(key.name);
  const bool is_record = key.kind == key_kind::record;
  const bool is_of_object =
      is_record || key.kind == key_kind::elements || key.kind == key_kind::referrers;
  if (record.is(Head::Kind::lease)) return false;
  if (is_record && record.is(Head::Kind::absent)) return false;
  if (!is_anonymous(key.name)) {
    return is_record ? reader.named(key.name) == nullptr : !record.is(Head::Kind::root);
  }
  const Node* node = reader.node(key.name);
  if (node == nullptr) return !is_in_draft(reader, key.name);
  return is_of_object ? !is_record && node->was.name != key.name : !node->was_root();
}

}  // namespace tenure::engine
