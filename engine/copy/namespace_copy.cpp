#include "copy/namespace_copy.h"

#include "copy/settings.h"
#include "layout/deadline.h"
#include "layout/head.h"

#include <algorithm>

namespace tenure::engine {
namespace {

int64_t now_of(const Space& space) { return space.store().now().time_since_epoch().count(); }

std::optional<int64_t> moved(int64_t deadline, int64_t shift) {
  return deadline < 0 ? std::nullopt : std::optional(deadline + shift);
}

void ask_for_items(Batch& batch, const Piece& piece) {
  const LiveKey& key = *piece.key;
  if (key.size_op == Op::llen) {
    batch.add(Op::lrange, key.key, piece.offset, piece.offset + std::ssize(piece.items) - 1);
    return;
  }
  std::vector<Borrowed> names;
  for (size_t i = 0; i < piece.items.size(); i += piece.items_per_entry()) {
    names.push_back({piece.items[i]});
  }
  batch.add(key.size_op == Op::hlen ? Op::hmget : Op::smismember, key.key, names);
}

// `found` answers ask_for_items.
bool has_items(const Piece& piece, std::span<const Reply> found) {
  if (piece.key->size_op == Op::scard) {
    return std::ranges::all_of(found, [](const Reply& member) { return member.integer() == 1; });
  }
  const size_t width = piece.items_per_entry();
  if (found.size() * width != piece.items.size()) return false;
  for (size_t i = 0; i < found.size(); ++i) {
    if (found[i].is_nil() || found[i].text() != piece.items[((i + 1) * width) - 1]) return false;
  }
  return true;
}

bool has_size(const Piece& piece, int64_t size) {
  // Reclaiming takes expired referrers from the source. Any other loss changes the record's refrev.
  if (piece.key->kind == key_kind::referrers) return true;
  const bool is_record = piece.key->kind == key_kind::record;
  return size == (is_record ? piece.entries() : piece.key->size);
}

}  // namespace

void NamespaceCopy::copy(std::span<const LiveKey> keys) {
  for_each_piece(keys, &NamespaceCopy::write);
}

void NamespaceCopy::verify(std::span<const LiveKey> keys) {
  for_each_piece(keys, &NamespaceCopy::compare);
}

void NamespaceCopy::for_each_piece(std::span<const LiveKey> keys, Step step) {
  reader_.read(keys, [&](std::span<Piece> read) {
    std::deque<std::string> texts;
    std::vector<Piece> pieces;
    for (Piece& piece : read) {
      if (piece.key->kind == key_kind::record) translate(piece, texts);
      if (!piece.items.empty()) pieces.push_back(std::move(piece));
    }
    if (!pieces.empty()) (this->*step)(pieces);
    report_(static_cast<size_t>(std::ranges::count(pieces, 0, &Piece::offset)));
  });
  if (keys.empty()) report_(0);
}

void NamespaceCopy::translate(Piece& record, std::deque<std::string>& texts) const {
  std::vector<std::string_view> fields;
  for (size_t i = 0; i + 1 < record.items.size(); i += 2) {
    const std::string_view name = record.items[i];
    std::string_view value = record.items[i + 1];
    if (name == field::hold) continue;
    const Head head = name == field::head ? Head::parse(value) : Head{};
    if (head.policy.kind() == Policy::Kind::until) {
      // It has to stay the key's deadline, which refresh_ttl sets from it.
      const Policy policy = Policy::until(head.policy.deadline() + Millis(shift_));
      value =
          texts.emplace_back(head.id.empty() ? scalar_head(policy) : root_head(head.id, policy));
    }
    fields.insert(fields.end(), {name, value});
  }
  record.items = std::move(fields);
}

void NamespaceCopy::write(std::span<const Piece> pieces) const {
  Batch batch;
  for (const Piece& piece : pieces) {
    const LiveKey& key = *piece.key;
    // A scan may give a key twice.
    if (piece.offset == 0) batch.add(Op::unlink, key.key);
    std::vector<Borrowed> items;
    items.reserve(piece.items.size());
    for (const std::string_view item : piece.items) items.push_back({item});
    const Op unordered = key.size_op == Op::hlen ? Op::hset : Op::sadd;
    batch.add(key.size_op == Op::llen ? Op::rpush : unordered, key.key, items);
    if (key.deadline < 0) continue;
    const Deadline deadline = Deadline::at(key.deadline + shift_);
    deadline.apply_to(batch, key.key);
    if (!key.due_id.empty()) deadline.schedule(batch, to_.keys(), key.due_id);
  }
  to_.store().run(batch);
}

void NamespaceCopy::compare(std::span<const Piece> pieces) const {
  Batch batch;
  for (const Piece& piece : pieces) {
    ask_for_items(batch, piece);
    batch.add(piece.key->size_op, piece.key->key);
    batch.add(Op::pexpiretime, piece.key->key);
  }
  Replies replies;
  to_.store().execute(batch, replies);
  size_t next = 0;
  for (const Piece& piece : pieces) {
    const LiveKey& key = *piece.key;
    // A key that has changed its type ends the batch.
    if (next + 3 > replies.size()) return require_expired(key, std::nullopt);
    const bool is_same = has_items(piece, replies[next].items()) &&
                         has_size(piece, replies[next + 1].integer()) &&
                         moved(replies[next + 2].integer(), 0) == moved(key.deadline, shift_);
    if (!is_same) require_expired(key, moved(key.tree_deadline, 0));
    next += 3;
  }
}

void NamespaceCopy::require_in_source(std::span<const LiveKey> copied) const {
  report_(0);
  if (copied.empty()) return;
  Batch batch;
  for (const LiveKey& key : copied) batch.add(Op::exists, key.key);
  const Replies found = from_.store().run(batch);
  Batch expired;
  for (size_t i = 0; i < copied.size(); ++i) {
    const LiveKey& key = copied[i];
    if (found[i].integer() == 1 || key.kind == key_kind::referrers) continue;
    require_expired(key, moved(key.tree_deadline, -shift_));
    // Its tree may be incomplete, and must not live on by a slower clock.
    if (key.kind == key_kind::record && key.deadline >= 0) {
      expired.add(Op::unlink, key.key, to_.keys().elements(key.name));
      // The reclaimer could not find all of it, so it is left to GC.
      if (!key.due_id.empty()) Deadline{}.schedule(expired, to_.keys(), key.due_id);
    }
  }
  if (!expired.empty()) to_.store().run(expired);
}

void NamespaceCopy::require_expired(const LiveKey& key, std::optional<int64_t> deadline) const {
  if (deadline && (*deadline <= now_of(from_) || *deadline + shift_ <= now_of(to_))) return;
  throw_source_changed("copy", from_.describe(key.name));
}

}  // namespace tenure::engine
