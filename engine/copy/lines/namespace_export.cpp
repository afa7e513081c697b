#include "copy/lines/namespace_export.h"

#include "copy/settings.h"
#include "layout/elements.h"
#include "layout/slot.h"
#include "runtime/random.h"

namespace tenure::engine::lines {
namespace {

constexpr int64_t fields_of_a_scalar = 4;
// PEXPIRETIME's answer for an absent key.
constexpr int64_t expired_meanwhile = -2;

std::string_view field_of(const Piece& record, std::string_view name) {
  for (size_t i = 0; i + 1 < record.items.size(); i += 2) {
    if (record.items[i] == name) return record.items[i + 1];
  }
  return {};
}

// Drops the containers that cannot refer to another tree, whose records say all about them.
void drop_self_contained(Reader& reader, std::vector<LiveObject>& objects) {
  absl::flat_hash_map<const Node*, const Reply*> has_links;
  for (const LiveObject& object : objects) {
    if (object.record->nests.empty()) continue;
    has_links[object.node] =
        &reader.want_reply(Op::exists, reader.keys().links(object.node->was.root->id));
  }
  reader.fetch();
  std::erase_if(objects, [&](const LiveObject& object) {
    const Reply* links = has_links[object.node];
    return object.node->is_container() && (links == nullptr || links->integer() == 0);
  });
}

}  // namespace

uint64_t NamespaceExport::read(std::span<const std::string> records, LineWriter* out) {
  uint64_t names = 0;
  if (survives_damage([&] { names = read_page(records, out); })) return names;
  // A name that is assigned between two reads can look like damage, but only real damage throws
  // again. Either way the export has failed, so it does no harm that lines are repeated.
  read_page(records, out);
  throw_source_changed("export", cat("an object in ", space_.name()));
}

uint64_t NamespaceExport::read_page(std::span<const std::string> records, LineWriter* out) {
  Reader reader(space_, "", Reader::Guards::off);
  if (out != nullptr) printer_.emplace(space_, *out);
  const std::vector<std::string_view> names(records.begin(), records.end());
  load_with_roots(reader, names);

  std::vector<LiveObject> with_contents;
  size_t count = 0;
  uint64_t named = 0;
  for (const std::string_view name : names) {
    const Record& record = reader.record(name);
    const Node* node = reader.named(name);
    if (node == nullptr && !record.is(Head::Kind::lease)) continue;
    const LiveObject object{&record, node,
                            deadline_of(node != nullptr ? *node->was.root->record : record)};
    if (object.deadline == expired_meanwhile) continue;
    note(object.deadline, {record.name, record.head_text, record.owner, record.rev, record.refrev,
                           record.created, record.updated});
    ++count;
    if (!is_anonymous(record.name)) ++named;
    if (node != nullptr && !record.is(Head::Kind::alias)) {
      with_contents.push_back(object);
    } else if (printer_) {
      printer_->print(object);
    }
  }
  if (!printer_) drop_self_contained(reader, with_contents);
  read_contents(reader, with_contents);
  if (printer_) printer_->finish();
  printer_.reset();
  report_(count);
  return named;
}

void NamespaceExport::read_contents(Reader& reader, std::span<const LiveObject> objects) {
  std::vector<LiveKey> keys;
  std::vector<std::pair<size_t, const Reply*>> sizes;
  for (const LiveObject& object : objects) {
    const std::string name(object.record->name);
    if (object.node->is_container()) {
      keys.push_back(
          {space_.keys().elements(name), name, key_kind::elements, size_op(object.node->type)});
      sizes.emplace_back(keys.size() - 1, &reader.want_reply(keys.back().size_op, keys.back().key));
    } else {
      keys.push_back(
          {std::string(object.record->key), name, key_kind::record, Op::hlen, fields_of_a_scalar});
    }
  }
  reader.fetch();
  for (const auto& [index, size] : sizes) keys[index].size = size->integer();

  pieces_.read(keys, [&](std::span<Piece> pieces) {
    std::vector<std::string_view> ids;
    for (const Piece& piece : pieces) {
      if (piece.key->kind == key_kind::record) continue;
      for (const std::string_view text : piece.items) {
        if (const std::string_view id = target_of(text); !id.empty()) ids.push_back(id);
      }
    }
    Reader targets(space_, "", Reader::Guards::off);
    targets.load_nodes(ids);
    for (const Piece& piece : pieces) {
      const LiveObject& object = objects[static_cast<size_t>(piece.key - keys.data())];
      if (object.node->is_container()) {
        take_elements(object, piece, targets);
      } else {
        take_scalar(object, piece);
      }
    }
    report_(0);
  });
}

void NamespaceExport::take_scalar(const LiveObject& object, const Piece& record) {
  const std::string_view name = object.record->name;
  if (field_of(record, field::head) != object.record->head_text) {
    // It has gone or been replaced. Unless expiry explains that, no other reading can agree.
    return note(object.deadline, {random_token()});
  }
  const std::string_view text = field_of(record, field::value);
  note(object.deadline, {name, text});
  if (printer_) printer_->print_scalar(object, text);
}

void NamespaceExport::take_elements(const LiveObject& object, const Piece& piece, Reader& reader) {
  absl::flat_hash_map<std::string_view, int64_t> targets;
  for (const std::string_view text : piece.items) {
    const std::string_view id = target_of(text);
    const Node* target = id.empty() ? nullptr : reader.node(id);
    if (target == nullptr) continue;
    const int64_t deadline = deadline_of(*target->was.root->record);
    if (deadline == expired_meanwhile) continue;
    const bool is_own_tree = target->was.root->id == object.node->was.root->id;
    targets.emplace(id, is_own_tree ? -1 : deadline);
    // This container's `rev` does not cover what its line says about another tree.
    if (!is_own_tree) note(earlier(object.deadline, deadline), {object.node->id, id});
  }
  if (printer_) printer_->add_elements(object, piece, targets);
}

int64_t NamespaceExport::deadline_of(const Record& root) {
  const bool is_lease = root.is(Head::Kind::lease);
  const bool is_leased = is_lease || root.head.policy.kind() == Policy::Kind::leased;
  if (!is_leased || root.deadline < 0) return root.deadline;
  const std::string lease = is_lease ? std::string(root.name) : lease_name(root.head.policy);
  return lease_deadlines_.try_emplace(lease, root.deadline).first->second;
}

void NamespaceExport::note(int64_t deadline, std::initializer_list<std::string_view> fact) {
  comparison_.note(printer_ ? Reading::first : Reading::second, deadline, fact);
}

}  // namespace tenure::engine::lines
