#include "embedded/database.h"

#include "embedded/cold_values.h"
#include "embedded/commands/commands.h"
#include "embedded/commands/lone_get.h"
#include "embedded/report_failure.h"
#include "embedded/rocksdb/files.h"
#include "embedded/rocksdb/write_backup.h"
#include "embedded/rows.h"
#include "store/command_rules.h"

namespace tenure::embedded {
namespace {

// Each of these bounds a piece of work to some hundreds of microseconds.
constexpr size_t most_expired_under_one_lock = 256;
constexpr size_t timers_moved_in_a_step = 4096;
constexpr size_t elements_freed_in_a_step = 512;

// With no sweeper, each write frees this many elements, and twice those that it changed.
constexpr size_t elements_freed_by_a_write = 64;
// The bytes of journal to ask for when a key is about to expire.
constexpr size_t expired_key_size = 128;

StoreSettings settled(StoreSettings settings) {
  const bool manual = dynamic_cast<ManualClock*>(settings.clock.get()) != nullptr;
  if (manual || settings.read_only) settings.active_expiry = false;
  return settings;
}

bool grows(const BatchView& batch) {
  return !batch.frees_memory && std::ranges::any_of(batch.commands, [](const Command& command) {
    return info(command.op).effect == CommandInfo::Effect::grows;
  });
}

size_t argument_bytes(const BatchView& batch) {
  size_t total = 0;
  for (const Command& command : batch.commands) {
    for (const std::string_view arg : command.args) {
      if (arg.size() > longest_string) {
        throw LimitExceeded("an argument of " + std::string(info(command.op).name) +
                            " is longer than 512 MiB");
      }
      total += arg.size();
    }
  }
  return total;
}

}  // namespace

Database::Database(const Options& options) : Database(options, Files::system()) {}

Database::Database(const Options& options, Files& files)
    : keyspace_(options.settings.clock),
      settings_(settled(options.settings)),
      sync_(options.sync),
      files_(files),
      disk_(options.directory.empty() ? nullptr : std::make_unique<Disk>(options, files)),
      max_memory_(options.max_memory),
      limit_(max_memory_ == 0 ? nullptr
                              : std::make_unique<MemoryLimit>(max_memory_, keyspace_, disk_.get())),
      sweeper_(settings_, keyspace_,
               [this] { return expire_step(std::max<size_t>(settings_.expiry_step_size, 1)); }) {
  if (disk_) load();
}

void Database::load() {
  keyspace_.set_opening(random_seed());
  load_heads(*disk_, keyspace_, limit_ ? SmallValues::cold : SmallValues::warm);
  if (settings_.read_only) return;
  // What expired while the store was closed goes now, by writes, so that it cannot come back.
  report_failure_of(settings_, [&] {
    while (expire_step(SIZE_MAX).more_due) {
    }
  });
  if (settings_.active_expiry) sweeper_.expect(keyspace_.earliest_deadline());
}

void Database::execute(const BatchView& batch, Replies& replies, Access access,
                       const BatchRules& rules) {
  if (try_lone_get(keyspace_, batch, replies)) return;
  try {
    run(batch, replies, access, rules);
  } catch (ColdKeys& keys) {
    run_warmed(std::move(keys), [&] { run(batch, replies, access, rules); });
  }
  if (limit_) keep_within_limit();
}

void Database::run_warmed(ColdKeys keys, absl::FunctionRef<void()> attempt) {
  // Batches that fail after loading must not pile values up.
  if (limit_) keep_within_limit();
  Warming warming(keyspace_, *disk_, limit_ ? limit_->largest_loaded() : SIZE_MAX);
  for (;;) {
    warming.load(keys);
    try {
      return attempt();
    } catch (ColdKeys& more) {
      keys = std::move(more);
    }
  }
}

void Database::reclaim_until(absl::FunctionRef<bool()> enough) {
  if (settings_.read_only) return;
  report_failure_of(settings_, [&] {
    while (!enough() && expire_step(most_expired_under_one_lock).more_due) {
    }
  });
}

void Database::keep_within_limit() {
  if (!disk_ || !limit_->is_passed()) return;
  if (disk_->has_room()) reclaim_until([&] { return !limit_->is_passed(); });
  // The batch has succeeded, whatever happens here.
  report_failure_of(settings_, [&] { limit_->drop_values(); });
}

StoreStats Database::stats() {
  StoreStats stats = keyspace_.stats();
  if (limit_) stats.max_memory = max_memory_;
  if (disk_) stats.disk = disk_->size();
  return stats;
}

void Database::backup(const std::string& directory) {
  const std::lock_guard lock(backup_mutex_);
  write_backup(keyspace_, disk_.get(), directory, files_);
}

void Database::adopt_after_fork() {
  const bool was_in_backup = !std::unique_lock(backup_mutex_, std::try_to_lock);
  if (was_in_backup) keyspace_.mark_as_torn();
  keyspace_.adopt_after_fork();
}

void Database::run(const BatchView& batch, Replies& replies, Access access,
                   const BatchRules& rules) {
  if (has_writes(batch)) {
    if (access == Access::read_only) throw StorageError("the store is read-only");
    write(batch, replies, argument_bytes(batch), rules);
    return;
  }
  Transaction transaction(keyspace_, &batch);
  run_batch(transaction, batch, replies, rules);
  // A read removes the expired keys that it met if it can do so without waiting.
  if (transaction.has_changes() && access == Access::read_write && (!disk_ || disk_->has_room())) {
    commit(transaction);
  }
}

void Database::write(const BatchView& batch, Replies& replies, size_t size,
                     const BatchRules& rules) {
  const bool limited = limit_ && grows(batch);
  if (limited && !limit_->admits(size)) {
    reclaim_until([&] { return limit_->admits(size); });
    if (!limit_->admits(size)) limit_->refuse_growth();
  }
  if (disk_) disk_->reserve(size);
  Transaction transaction(keyspace_, &batch);
  run_batch(transaction, batch, replies, rules);
  if (limited) limit_->check_values(transaction);
  const size_t changed = transaction.changes().size();
  const Disk::Ticket ticket = commit(transaction);
  if (!settings_.active_expiry && !keyspace_.garbage().empty()) {
    keyspace_.garbage().free_some(elements_freed_by_a_write + (2 * changed));
  }
  if (rules.caller_syncs && syncs_always()) return;
  // A write that found its work already done still promises that the result is durable.
  if (disk_) disk_->confirm(ticket != 0 ? ticket : newest_ticket_.load());
}

Disk::Ticket Database::commit(Transaction& transaction) {
  Disk::Ticket ticket = 0;
  if (disk_ && transaction.has_changes()) {
    renew_worn_boxes(transaction);
    JournalRecord record;
    describe_changes(transaction, record);
    ticket = disk_->append(record);
    if (sync_ == Sync::always) {
      Disk::Ticket newest = newest_ticket_;
      while (newest < ticket && !newest_ticket_.compare_exchange_weak(newest, ticket)) {
      }
    }
  }
  const int64_t earliest = transaction.commit();
  prepare_node_memory();
  if (settings_.active_expiry) {
    const bool left_garbage = !transaction.dropped_boxes().empty() && !keyspace_.garbage().empty();
    // As a time, no_deadline is long past, so garbage is due at once.
    sweeper_.expect(left_garbage ? no_deadline : earliest);
  }
  return ticket;
}

ExpiryStep Database::expire_step(size_t limit) {
  ExpiryStep step;
  Disk::Ticket ticket = 0;
  size_t budget = timers_moved_in_a_step;
  size_t shard = last_shard_expired_;
  const int64_t now = keyspace_.now();
  // Shards take turns, so that none is locked twice running. The step is over when a whole round
  // finds nothing more, or when it finds more than it may do.
  for (size_t clean = 0; clean < Keyspace::shard_count && !step.more_due;) {
    shard = (shard + 1) % Keyspace::shard_count;
    const size_t allowed = std::min(limit - step.removed, most_expired_under_one_lock);
    bool more = false;
    if (keyspace_.shard(shard).earliest_deadline() <= now) {
      if (disk_) disk_->reserve(allowed * expired_key_size);
      Transaction transaction(keyspace_);
      more = transaction.lock_and_expire(shard, allowed, budget);
      ticket = std::max(ticket, commit(transaction));
      step.removed += transaction.slots().size();
    }
    step.more_due = more && (step.removed == limit || budget == 0);
    clean = more ? 0 : clean + 1;
  }
  last_shard_expired_ = shard;
  keyspace_.garbage().free_some(elements_freed_in_a_step);
  step.more_due = step.more_due || !keyspace_.garbage().empty();
  if (disk_) disk_->confirm(ticket);
  return step;
}

}  // namespace tenure::embedded
