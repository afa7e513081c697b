// Commands on all the keys at once. They lock one shard at a time.

#include "server/session.h"
#include "store/parse_number.h"

namespace tenure::server {
namespace {

using embedded::Keyspace;
using Keys = std::vector<std::string>;

constexpr uint64_t end_of_shard = embedded::NameTable<embedded::Entry>::end_cursor;

Keyspace& keyspace_of(Session& session) { return session.server.database->keyspace(); }

Keys of_type(Session& session, const Keys& keys, std::string_view type) {
  Batch batch;
  for (const std::string& key : keys) batch.add(Op::type, Borrowed{key});
  const Replies& types = session.execute(batch);
  Keys kept;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (is_word(type, types[i].text())) kept.push_back(keys[i]);
  }
  return kept;
}

void scan(Session& session, Args args) {
  const std::optional<uint64_t> cursor = parse_number<uint64_t>(args[0]);
  if (!cursor) fail("ERR invalid cursor");
  std::string_view pattern = "*";
  int64_t count = 10;
  std::optional<std::string_view> type;
  for (size_t i = 1; i < args.size(); i += 2) {
    if (i + 1 == args.size()) fail(embedded::syntax_error);
    if (is_word(args[i], "match")) {
      pattern = args[i + 1];
    } else if (is_word(args[i], "type")) {
      type = args[i + 1];
    } else {
      count = is_word(args[i], "count") ? integer_of(args[i + 1]) : 0;
      if (count < 1) fail(embedded::syntax_error);
    }
  }
  Keys keys;
  const uint64_t next =
      keyspace_of(session).scan(*cursor, pattern, static_cast<size_t>(count), keys);
  if (type) keys = of_type(session, keys, *type);
  session.out.array(2);
  session.out.text(std::to_string(next));
  session.out.texts(keys);
}

void keys(Session& session, Args args) {
  Keys found;
  keyspace_of(session).scan(0, args[0], SIZE_MAX, found);
  session.out.texts(found);
}

void dbsize(Session& session, Args /*args*/) {
  session.out.count(keyspace_of(session).count_live_keys());
}

// The live keys among the first few of a shard from `cursor` on, going further until there is one.
Keys live_keys_from(embedded::Shard& shard, uint64_t cursor, int64_t now) {
  constexpr size_t keys_under_one_lock = 16;
  Keys found;
  while (found.empty() && cursor < end_of_shard) {
    const std::lock_guard lock(shard.mutex);
    cursor = shard.entries.scan(cursor, keys_under_one_lock, [&](const embedded::Entry& entry) {
      if (!entry.is_due(now)) found.emplace_back(entry.name());
    });
  }
  return found;
}

// Goes once round the shards from a random place, so it ends with the first part of the first.
void randomkey(Session& session, Args /*args*/) {
  Keyspace& keyspace = keyspace_of(session);
  const int64_t now = keyspace.now();
  const uint64_t place = embedded::random_seed();
  for (size_t i = 0; i <= Keyspace::shard_count; ++i) {
    embedded::Shard& shard = keyspace.shard(((place / end_of_shard) + i) % Keyspace::shard_count);
    const Keys found = live_keys_from(shard, i == 0 ? place % end_of_shard : 0, now);
    if (!found.empty()) return session.out.text(found[embedded::random_seed() % found.size()]);
  }
  session.out.nil();
}

void flush(Session& session, Args args) {
  constexpr size_t keys_in_a_batch = 1000;  // So that other threads get their turns.
  if (args.size() > 1 ||
      (args.size() == 1 && !is_word(args[0], "sync") && !is_word(args[0], "async"))) {
    fail(embedded::syntax_error);
  }
  uint64_t cursor = 0;
  do {
    Keys found;
    cursor = keyspace_of(session).scan(cursor, "*", keys_in_a_batch, found);
    Batch batch;
    if (!found.empty()) batch.add(Op::unlink, found);
    session.execute(batch);
  } while (cursor != 0);
  session.out.ok();
}

}  // namespace

std::vector<CommandSpec> keyspace_commands() {
  using enum CommandSpec::Kind;
  return {
      {"SCAN", -2, keyspace, scan},      {"KEYS", 2, keyspace, keys},
      {"DBSIZE", 1, keyspace, dbsize},   {"RANDOMKEY", 1, keyspace, randomkey},
      {"FLUSHALL", -1, keyspace, flush}, {"FLUSHDB", -1, keyspace, flush},
  };
}

}  // namespace tenure::server
