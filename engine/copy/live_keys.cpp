#include "copy/live_keys.h"

#include "layout/elements.h"
#include "layout/names.h"
#include "upkeep/stored_key.h"

#include <algorithm>

namespace tenure::engine {
namespace {

// More would save few round trips, and hold up the store's other users for longer.
constexpr int64_t most_entries_per_trip = 2048;
constexpr int64_t bytes_per_trip = int64_t{2} << 20;

Op size_op_of(std::string_view kind, const Node* node) {
  if (kind == key_kind::record || kind == key_kind::referrers) return Op::hlen;
  return kind == key_kind::elements && node != nullptr ? size_op(node->type) : Op::scard;
}

std::optional<LiveKey> describe(Reader& reader, const StoredKey& stored) {
  const Record& record = reader.record(stored.name);
  const Node* node =
      is_anonymous(stored.name) ? reader.node(stored.name) : reader.named(stored.name);
  if (node == nullptr && !record.is(Head::Kind::lease)) return std::nullopt;
  if (is_garbage(reader, stored)) return std::nullopt;
  LiveKey key{.key = cat(reader.keys().prefix(), stored.kind, stored.name),
              .name = std::string(stored.name),
              .kind = stored.kind,
              .size_op = size_op_of(stored.kind, node),
              .tree_deadline = (node != nullptr ? *node->was.root->record : record).deadline};
  if (stored.kind == key_kind::record && record.is(Head::Kind::root) && !record.tracked.empty()) {
    key.due_id = record.head.id;
  }
  return key;
}

std::vector<LiveKey> live_keys(const Space& space, std::span<const std::string> names) {
  Reader reader(space, "", Reader::Guards::off);
  std::vector<LiveKey> keys;
  std::vector<std::pair<const Reply*, const Reply*>> answers;
  for (const StoredKey& stored : load_page(reader, names)) {
    std::optional<LiveKey> key = describe(reader, stored);
    if (!key) continue;
    answers.emplace_back(&reader.want_reply(key->size_op, key->key),
                         &reader.want_reply(Op::pexpiretime, key->key));
    keys.push_back(std::move(*key));
  }
  reader.fetch();
  for (size_t i = 0; i < keys.size(); ++i) {
    keys[i].size = answers[i].first->integer();
    keys[i].deadline = answers[i].second->integer();
  }
  std::erase_if(keys, [](const LiveKey& key) { return key.size == 0; });
  return keys;
}

Piece piece_of(const LiveKey& key, int64_t offset, const Reply& items) {
  Piece piece{&key, offset};
  for (const Reply& item : items.items()) piece.items.push_back(item.text());
  return piece;
}

}  // namespace

void for_each_live_page(const Spaces& spaces,
                        const std::function<void(size_t, std::span<const LiveKey>)>& visit) {
  DomainScan scan(spaces, DomainScan::Of::keys);
  for (DomainScan::Page page; scan.next(page);) {
    visit(page.space, live_keys(*spaces[page.space], page.keys));
  }
}

void load_with_roots(Reader& reader, std::span<const std::string_view> names) {
  reader.load_named(names);
  for (const std::string_view name : names) {
    const Record& record = reader.want(name);
    if (record.is(Head::Kind::member)) reader.want(record.head.name);
  }
  reader.fetch();
}

void PieceReader::read(std::span<const LiveKey> keys, const Visit& visit) {
  while (!keys.empty()) {
    size_t count = 1;
    int64_t entries = keys.front().size;
    while (count < keys.size() && entries + keys[count].size <= entries_per_trip_) {
      entries += keys[count++].size;
    }
    if (entries > entries_per_trip_ && keys.front().kind != key_kind::record) {
      read_in_pages(keys.front(), visit);
    } else {
      read_whole(keys.first(count), visit);
    }
    keys = keys.subspan(count);
  }
}

void PieceReader::read_whole(std::span<const LiveKey> keys, const Visit& visit) {
  Batch batch;
  for (const LiveKey& key : keys) {
    if (key.size_op == Op::llen) {
      batch.add(Op::lrange, key.key, 0, key.size - 1);
    } else {
      batch.add(key.size_op == Op::hlen ? Op::hgetall : Op::smembers, key.key);
    }
  }
  Replies replies;
  space_.read(batch, replies, keys.front().name);
  std::vector<Piece> pieces;
  pieces.reserve(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) pieces.push_back(piece_of(keys[i], 0, replies[i]));
  adapt(pieces);
  visit(pieces);
}

void PieceReader::read_in_pages(const LiveKey& key, const Visit& visit) {
  const bool is_list = key.size_op == Op::llen;
  std::string cursor = "0";
  int64_t offset = 0;
  for (bool more = true; more;) {
    Batch batch;
    if (is_list) {
      batch.add(Op::lrange, key.key, offset, offset + entries_per_trip_ - 1);
    } else {
      batch.add(key.size_op == Op::hlen ? Op::hscan : Op::sscan, key.key, cursor, "COUNT",
                entries_per_trip_);
    }
    Replies replies;
    space_.read(batch, replies, key.name);
    Piece piece = piece_of(key, offset, is_list ? replies[0] : replies[0].items()[1]);
    offset += piece.entries();
    if (!is_list) cursor = replies[0].items()[0].text();
    more = is_list ? !piece.items.empty() && offset < key.size : cursor != "0";
    adapt({&piece, 1});
    visit({&piece, 1});
  }
}

void PieceReader::adapt(std::span<const Piece> pieces) {
  int64_t entries = 0;
  int64_t bytes = 1;
  for (const Piece& piece : pieces) {
    entries += piece.entries();
    for (const std::string_view item : piece.items) bytes += std::ssize(item);
  }
  if (entries == 0) return;
  entries_per_trip_ = std::clamp<int64_t>(entries * bytes_per_trip / bytes, 1,
                                          std::min(2 * entries_per_trip_, most_entries_per_trip));
}

}  // namespace tenure::engine
