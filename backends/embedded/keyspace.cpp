#include "embedded/keyspace.h"

#include "embedded/glob.h"

namespace tenure::embedded {

void Shard::put(const Name& key, Entry* stored, const Value& value, int64_t now) {
  if (value.type == Type::none) {
    if (stored == nullptr) return;
    count(Usage{} - stored->usage());
    wheel.cancel(*stored);
    entries.erase(stored);
    Entry::destroy(stored);
    return;
  }
  Entry* entry = stored;
  const bool fits = stored != nullptr && stored->fits(value);
  const bool same_usage = fits && stored->has_form_of(value);
  const Usage before = stored != nullptr && !same_usage ? stored->usage() : Usage{};
  if (stored == nullptr) {
    entry = Entry::make(key, value);
    entries.insert(entry);
  } else if (fits) {
    stored->assign(value);
  } else {
    entry = Entry::make(key, value);
    wheel.move(*stored, *entry);
    entries.replace(stored, entry);
    Entry::destroy(stored);
  }
  if (value.deadline != entry->deadline()) wheel.schedule(*entry, value.deadline, now);
  if (!same_usage) count(entry->usage() - before);
  if (value.type == Type::list && !waiters.empty()) {
    const auto [first, last] = waiters.equal_range(key.text);
    std::for_each(first, last, [](const auto& waiter) { waiter.second->notify_one(); });
  }
}

void Shard::reschedule(Entry& entry, int64_t deadline, int64_t now) {
  const Usage before = entry.usage();
  wheel.schedule(entry, deadline, now);
  count(entry.usage() - before);
}

void Shard::count(Usage change) {
  usage.keys += change.keys;
  usage.values += change.values;
  if (running_usage == nullptr) return;
  if (change.keys != 0) running_usage->keys += change.keys;
  if (change.values != 0) running_usage->values += change.values;
}

int64_t Shard::earliest_deadline() {
  const std::lock_guard lock(mutex);
  return wheel.earliest();
}

void Garbage::add(std::unique_ptr<Box> box) {
  const std::lock_guard lock(mutex_);
  boxes_.push_back(std::move(box));
  bytes_ += boxes_.back()->bytes;
  ++count_;
}

void Garbage::free_some(size_t elements) {
  while (elements > 0 && !empty()) {
    std::unique_lock lock(mutex_);
    if (boxes_.empty()) return;
    std::unique_ptr<Box> box = std::move(boxes_.back());
    boxes_.pop_back();
    lock.unlock();
    const size_t slice = std::min(elements, box->size());
    box->free_some(slice);
    elements -= slice;
    const int64_t bytes = box->bytes;
    if (box->size() > 0) add(std::move(box));
    bytes_ -= bytes;
    --count_;
  }
}

Keyspace::~Keyspace() {
  for (Shard& shard : shards_) {
    shard.entries.dismantle(shard.entries.size(), [](Entry* entry) {
      const std::unique_ptr<Box> box(entry->value().box);
      Entry::destroy(entry);
    });
  }
}

void Keyspace::keep_running_usage() {
  for (Shard& shard : shards_) shard.running_usage = &running_usage_;
}

int64_t Keyspace::now() const {
  const TimePoint time =
      clock_ ? clock_->now() : std::chrono::floor<Millis>(std::chrono::system_clock::now());
  return time.time_since_epoch().count();
}

void Keyspace::adopt_after_fork() {
  torn_ = torn_ || garbage_.is_locked();
  for (Shard& shard : shards_) {
    torn_ = torn_ || !std::unique_lock(shard.mutex, std::try_to_lock);
    if (!torn_) shard.waiters.clear();
  }
}

// Cursor: a mark of this process's hash seed (25 bits) | shard (6) | the table's cursor (32).
// Keys lie in another order in each process, and a scan can outlast a directory's owner.
uint64_t Keyspace::scan(uint64_t cursor, std::string_view pattern, size_t count,
                        std::vector<std::string>& keys) {
  constexpr uint64_t span = NameTable<Entry>::end_cursor;
  constexpr size_t most_under_one_lock = 1024;
  constexpr uint64_t positions = shard_count * span;
  const uint64_t mark = Name("cursor").hash >> 39U;
  cursor = cursor / positions == mark ? cursor % positions : 0;
  const int64_t time = now();
  for (size_t seen = 0; cursor < positions;) {
    if (seen >= std::max<size_t>(count, 1)) return (mark * positions) + cursor;
    Shard& shard = shards_[cursor / span];
    const std::lock_guard lock(shard.mutex);
    const size_t wanted = std::clamp<size_t>(count - seen, 1, most_under_one_lock);
    const uint64_t next = shard.entries.scan(cursor % span, wanted, [&](const Entry& entry) {
      ++seen;
      if (!entry.is_due(time) && matches_glob(pattern, entry.name())) {
        keys.emplace_back(entry.name());
      }
    });
    cursor += next - (cursor % span);
  }
  return 0;
}

void Keyspace::wait_for_list(std::string_view key, Millis timeout, const std::stop_token& stop) {
  const Name name(key);
  Shard& shard = shards_[shard_of(name)];
  std::condition_variable_any changed;
  std::unique_lock lock(shard.mutex);
  const auto waiter = shard.waiters.emplace(key, &changed);
  changed.wait_for(lock, stop, std::clamp(timeout, Millis(0), Lifetime::longest), [&] {
    const Entry* entry = shard.entries.find(name);
    return entry != nullptr && entry->value().type == Type::list && !entry->is_due(now());
  });
  shard.waiters.erase(waiter);
}

StoreStats Keyspace::stats() {
  // Some tens of microseconds under a shard's lock, however far expiry is behind.
  constexpr size_t timers_sampled = 512;
  StoreStats stats;
  uint64_t backlog = 0;
  int64_t oldest = never;
  int64_t memory = garbage_.bytes();
  const int64_t time = now();
  for (Shard& shard : shards_) {
    const std::lock_guard lock(shard.mutex);
    stats.keys += shard.entries.size();
    memory += shard.usage.keys + shard.usage.values;
    stats.expired += shard.expired;
    const TimerWheel::Backlog due = shard.wheel.backlog(time, timers_sampled);
    backlog += due.count;
    oldest = std::min(oldest, due.oldest);
  }
  stats.backlog = backlog;
  stats.lag = Millis(time - std::min(oldest, time));
  stats.memory = std::max<int64_t>(memory, 0);
  return stats;
}

size_t Keyspace::count_live_keys() {
  size_t count = 0;
  const int64_t time = now();
  for (Shard& shard : shards_) {
    const std::lock_guard lock(shard.mutex);
    count += shard.entries.size() - shard.wheel.backlog(time, SIZE_MAX).count;
  }
  return count;
}

int64_t Keyspace::earliest_deadline() {
  int64_t earliest = never;
  for (Shard& shard : shards_) earliest = std::min(earliest, shard.earliest_deadline());
  return earliest;
}

}  // namespace tenure::embedded
