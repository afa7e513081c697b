#include "embedded/keyspace_copy.h"

#include "embedded/rows.h"

namespace tenure::embedded {

KeyspaceCopy::KeyspaceCopy(Keyspace& keyspace) : keyspace_(keyspace), now_(keyspace.now()) {
  announce(this);
}

KeyspaceCopy::~KeyspaceCopy() { announce(nullptr); }

// The shards are locked all together, so that each batch is wholly before or after.
void KeyspaceCopy::announce(KeyspaceCopy* copy) {
  for (size_t i = 0; i < Keyspace::shard_count; ++i) keyspace_.shard(i).mutex.lock();
  keyspace_.set_copy(copy);
  for (size_t i = 0; i < Keyspace::shard_count; ++i) keyspace_.shard(i).mutex.unlock();
}

void KeyspaceCopy::add_rows(const Entry& entry, Part& part) const {
  if (entry.is_due(now_)) return;
  JournalRecord record;
  describe_key(entry.name(), entry.value(), record);
  part.rows.append(record.bytes());
}

void KeyspaceCopy::save(const Name& key, const Entry* entry) {
  Part& part = parts_[Keyspace::shard_of(key)];
  if (key.table_hash() < part.cursor) return;
  const auto [place, is_new] = part.saved.emplace(key.text);
  try {
    if (is_new && entry != nullptr) add_rows(*entry, part);
  } catch (...) {
    part.saved.erase(place);
    throw;
  }
}

void KeyspaceCopy::visit_rows(const Disk::RowVisitor& visit) {
  constexpr size_t keys_under_one_lock = 128;
  for (size_t i = 0; i < Keyspace::shard_count;) {
    Shard& shard = keyspace_.shard(i);
    Part& part = parts_[i];
    std::unique_lock lock(shard.mutex);
    part.cursor = shard.entries.scan(part.cursor, keys_under_one_lock, [&](const Entry& entry) {
      if (part.saved.empty() || !part.saved.contains(std::string(entry.name()))) {
        add_rows(entry, part);
      }
    });
    const std::string rows = std::exchange(part.rows, {});
    if (part.cursor == NameTable<Entry>::end_cursor) {
      part.saved.clear();
      ++i;
    }
    lock.unlock();
    RowChange row;
    for (std::string_view rest = rows; JournalRecord::take_change(rest, row);)
      visit(row.key, row.value);
  }
}

}  // namespace tenure::embedded
