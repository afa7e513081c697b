#include "copy/lines/namespace_export.h"

#include "copy/lines/elements.h"
#include "copy/lines/scalars.h"
#include "copy/lines/words.h"
#include "copy/settings.h"
#include "graph/snapshot.h"
#include "layout/elements.h"
#include "layout/slot.h"
#include "names/listing.h"
#include "runtime/random.h"
#include "upkeep/stored_key.h"

namespace tenure::engine::lines {
namespace {

// Of stored text on one line, unless a single element has more.
constexpr size_t bytes_per_line = size_t{32} << 10;
// Redis repeats a few of the latest keys if its table shrinks during a scan. Any other repeat
// counts as a change.
constexpr size_t keys_to_remember = 2000;
constexpr int64_t fields_of_a_scalar = 4;
// PEXPIRETIME's answer for an absent key.
constexpr int64_t expired_meanwhile = -2;

int64_t deadline_of(const Node& node) { return node.was.root->record->deadline; }

std::string_view field_of(const Piece& record, std::string_view name) {
  for (size_t i = 0; i + 1 < record.items.size(); i += 2) {
    if (record.items[i] == name) return record.items[i + 1];
  }
  return {};
}

std::string_view kind_of(const Record& record, const Node* node) {
  if (node == nullptr) return kind::lease;
  if (record.is(Head::Kind::alias)) return kind::alias;
  return node->is_container() ? type_name(node->type) : kind::scalar;
}

std::optional<Target> find_target(Reader& reader, const Node& holder, std::string_view id) {
  const Node* node = reader.node(id);
  if (node == nullptr) return std::nullopt;
  return Target{id, node->was.root->id == holder.was.root->id ? -1 : deadline_of(*node)};
}

// How many of the texts go on the next line.
size_t line_of(std::span<const std::string_view> texts, size_t per_entry) {
  size_t count = 0;
  for (size_t bytes = 0; count < texts.size(); count += per_entry) {
    for (const std::string_view text : texts.subspan(count, per_entry)) bytes += text.size();
    if (count > 0 && bytes > bytes_per_line) break;
  }
  return count;
}

}  // namespace

uint64_t NamespaceExport::run() {
  KeyScan scan(space_, cat(key_kind::record, "*"));
  for (std::vector<std::string> keys; scan.next(keys);) {
    drop_repeats(keys);
    if (survives_damage([&] { read_page(keys); })) continue;
    // A name that is assigned between two reads can look like damage, but only real damage throws
    // again. Either way the export has failed, so it does no harm that lines are repeated.
    read_page(keys);
    throw_source_changed("export", cat("an object in ", space_.name()));
  }
  return names_;
}

void NamespaceExport::drop_repeats(std::vector<std::string>& keys) {
  if (recent_keys_.size() >= keys_to_remember) older_keys_ = std::exchange(recent_keys_, {});
  std::erase_if(keys, [&](const std::string& key) {
    return older_keys_.contains(key) || !recent_keys_.insert(key).second;
  });
}

void NamespaceExport::read_page(std::span<const std::string> keys) {
  Reader reader(space_, "", Reader::Guards::off);
  std::vector<Object> with_contents;
  size_t count = 0;
  for (const StoredKey& key : load_page(reader, keys)) {
    const Record& record = reader.record(key.name);
    const Node* node = reader.named(key.name);
    if (node == nullptr && !record.is(Head::Kind::lease)) continue;
    const Object object{&record, node, node != nullptr ? deadline_of(*node) : record.deadline};
    if (object.deadline == expired_meanwhile) continue;
    note(object.deadline, {record.name, record.head_text, record.owner, record.rev, record.refrev,
                           record.created, record.updated});
    ++count;
    if (!is_anonymous(record.name)) ++names_;
    if (node != nullptr && !record.is(Head::Kind::alias)) {
      const bool is_needed = out_ != nullptr || !node->is_container() || !record.nests.empty();
      if (is_needed) with_contents.push_back(object);
    } else if (out_ != nullptr) {
      start_line(object);
      out_->finish();
    }
  }
  read_contents(reader, with_contents);
  report_(count);
}

void NamespaceExport::read_contents(Reader& reader, std::span<const Object> objects) {
  std::vector<LiveKey> keys;
  std::vector<std::pair<size_t, const Reply*>> sizes;
  for (const Object& object : objects) {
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
      const Object& object = objects[static_cast<size_t>(piece.key - keys.data())];
      if (object.node->is_container()) {
        take_elements(object, piece, targets);
      } else {
        take_scalar(object, piece);
      }
    }
    report_(0);
  });
}

void NamespaceExport::take_scalar(const Object& object, const Piece& record) {
  const std::string_view name = object.record->name;
  if (field_of(record, field::head) != object.record->head_text) {
    // It has gone or been replaced. Unless expiry explains that, no other reading can agree.
    return note(object.deadline, {random_token()});
  }
  const std::string_view text = field_of(record, field::value);
  note(object.deadline, {name, text});
  if (out_ == nullptr) return;
  start_line(object);
  append_json(out_->add(key::value), decode_stored(space_, name, text));
  out_->finish();
}

void NamespaceExport::take_elements(const Object& object, const Piece& piece, Reader& targets) {
  // What is written about another tree is not covered by this container's `rev`.
  for (const std::string_view text : piece.items) {
    const std::string_view id = target_of(text);
    const Node* target = id.empty() ? nullptr : targets.node(id);
    if (target == nullptr) continue;
    note(earlier(object.deadline, deadline_of(*target)), {object.node->id, id});
  }
  if (out_ == nullptr) return;
  try {
    write_elements(object, piece, targets);
  } catch (const Corruption& error) {
    throw Corruption(cat(space_.describe(object.record->name), ": ", error.what()));
  }
}

void NamespaceExport::note(int64_t deadline, std::initializer_list<std::string_view> fact) {
  comparison_.note(out_ != nullptr ? Reading::first : Reading::second, deadline, fact);
}

void NamespaceExport::start_line(const Object& object) {
  const Record& record = *object.record;
  out_->start(kind_of(record, object.node));
  out_->add(key::space, space_.name());
  if (!is_anonymous(record.name)) out_->add(key::name, record.name);
  if (record.is(Head::Kind::lease)) {
    out_->add(key::policy, cat("leased:", record.name.substr(2)));
  } else if (record.is(Head::Kind::alias)) {
    out_->add(key::target, object.node->id);
  } else if (object.node->is_container()) {
    out_->add(key::id, object.node->id);
  }
  if (record.is(Head::Kind::member)) {
    out_->add(key::owner, record.owner);
    out_->add(key::root, record.head.name);
    out_->add(key::root_id, record.head.id);
    out_->add(key::depth, record.head.depth);
  } else if (record.is(Head::Kind::root) || record.is(Head::Kind::scalar)) {
    out_->add(key::policy, encode_policy(record.head.policy));
  }
  if (object.deadline >= 0) out_->add(key::expires_at, object.deadline);
  if (const auto time = to_integer(record.created)) out_->add(key::created_at, *time);
  if (const auto time = to_integer(record.updated)) out_->add(key::updated_at, *time);
}

void NamespaceExport::write_elements(const Object& object, const Piece& piece, Reader& targets) {
  const Node& node = *object.node;
  const auto find = [&](std::string_view id) { return find_target(targets, node, id); };
  std::span<const std::string_view> rest = piece.items;
  for (bool is_first = std::exchange(last_container_, node.id) != node.id;
       is_first || !rest.empty(); is_first = false) {
    if (is_first) {
      start_line(object);
    } else {
      out_->start(kind::more);
      out_->add(key::space, space_.name());
      if (!is_anonymous(node.was.name)) out_->add(key::name, node.was.name);
      out_->add(key::id, node.id);
    }
    const size_t count = line_of(rest, piece.items_per_entry());
    append_elements(out_->add(key::value), node.type, rest.first(count), find);
    out_->finish();
    rest = rest.subspan(count);
  }
}

}  // namespace tenure::engine::lines
