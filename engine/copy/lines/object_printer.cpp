#include "copy/lines/object_printer.h"

#include "copy/lines/elements.h"
#include "copy/lines/scalars.h"
#include "copy/lines/words.h"
#include "graph/snapshot.h"
#include "layout/slot.h"

namespace tenure::engine::lines {
namespace {

// Of stored text on one line, unless a single element has more.
constexpr size_t bytes_per_line = size_t{32} << 10;

std::string_view kind_of(const Record& record, const Node* node) {
  if (node == nullptr) return kind::lease;
  if (record.is(Head::Kind::alias)) return kind::alias;
  return node->is_container() ? type_name(node->type) : kind::scalar;
}

}  // namespace

void ObjectPrinter::print(const LiveObject& object) {
  finish();
  start_line(object);
  out_.finish();
}

void ObjectPrinter::print_scalar(const LiveObject& object, std::string_view text) {
  finish();
  start_line(object);
  append_json(out_.add(key::value), decode_stored(space_, object.record->name, text));
  out_.finish();
}

void ObjectPrinter::add_elements(const LiveObject& container, const Piece& piece,
                                 const absl::flat_hash_map<std::string_view, int64_t>& targets) {
  if (container_ != &container) finish();
  container_ = &container;
  const size_t per_entry = piece.items_per_entry();
  for (std::span rest(piece.items); !rest.empty(); rest = rest.subspan(per_entry)) {
    const std::span entry = rest.first(per_entry);
    size_t bytes = 0;
    for (const std::string_view text : entry) bytes += text.size();
    if (!texts_.empty() && bytes_ + bytes > bytes_per_line) print_held_elements();
    bytes_ += bytes;
    texts_.insert(texts_.end(), entry.begin(), entry.end());
    if (const auto found = targets.find(target_of(entry.back())); found != targets.end()) {
      deadlines_.emplace(found->first, found->second);
    }
  }
}

void ObjectPrinter::finish() {
  if (container_ != nullptr) print_held_elements();
  container_ = nullptr;
  has_first_line_ = false;
}

void ObjectPrinter::start_line(const LiveObject& object) {
  const Record& record = *object.record;
  out_.start(kind_of(record, object.node));
  out_.add(key::space, space_.name());
  if (!is_anonymous(record.name)) out_.add(key::name, record.name);
  if (record.is(Head::Kind::lease)) {
    out_.add(key::policy, cat("leased:", record.name.substr(2)));
  } else if (record.is(Head::Kind::alias)) {
    out_.add(key::target, object.node->id);
  } else if (object.node->is_container()) {
    out_.add(key::id, object.node->id);
  }
  if (record.is(Head::Kind::member)) {
    out_.add(key::owner, record.owner);
    out_.add(key::root, record.head.name);
    out_.add(key::root_id, record.head.id);
    out_.add(key::depth, record.head.depth);
  } else if (record.is(Head::Kind::root) || record.is(Head::Kind::scalar)) {
    out_.add(key::policy, encode_policy(record.head.policy));
  }
  if (object.deadline >= 0) out_.add(key::expires_at, object.deadline);
  if (const auto time = to_integer(record.created)) out_.add(key::created_at, *time);
  if (const auto time = to_integer(record.updated)) out_.add(key::updated_at, *time);
}

void ObjectPrinter::print_held_elements() {
  const Node& node = *container_->node;
  if (std::exchange(has_first_line_, true)) {
    out_.start(kind::more);
    out_.add(key::space, space_.name());
    if (!is_anonymous(node.was.name)) out_.add(key::name, node.was.name);
    out_.add(key::id, node.id);
  } else {
    start_line(*container_);
  }
  const auto find = [&](std::string_view id) -> std::optional<Target> {
    const auto found = deadlines_.find(std::string(id));
    if (found == deadlines_.end()) return std::nullopt;
    return Target{id, found->second};
  };
  try {
    append_elements(out_.add(key::value), node.type, texts_, find);
  } catch (const Corruption& error) {
    throw Corruption(cat(space_.describe(node.was.name), ": ", error.what()));
  }
  out_.finish();
  texts_.clear();
  bytes_ = 0;
  deadlines_.clear();
}

}  // namespace tenure::engine::lines
