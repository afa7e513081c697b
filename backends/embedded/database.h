#pragma once

#include "embedded/batch_rules.h"
#include "embedded/keyspace.h"
#include "embedded/memory_limit.h"
#include "embedded/open.h"
#include "embedded/rocksdb/disk.h"
#include "embedded/sweeper.h"

namespace tenure::embedded {

struct ColdKeys;

// A keyspace with its disk, if it has one, and its expiry. Several Stores may share one. Every
// method is thread-safe.
//
// A batch runs as a Transaction, whose changes go to the journal before its shards are unlocked. So
// the journal has conflicting writes in the order in which readers saw them.
class Database {
 public:
  enum class Access : uint8_t { read_only, read_write };

  explicit Database(const Options& options);
  // `files` must outlive the Database. Backups are written through it too.
  Database(const Options& options, Files& files);

  const StoreSettings& settings() const { return settings_; }
  Keyspace& keyspace() { return keyspace_; }

  // As Store's methods of these names.
  void execute(const BatchView& batch, Replies& replies, Access access,
               const BatchRules& rules = {});
  ExpiryStep expire_step(size_t limit);
  StoreStats stats();
  void backup(const std::string& directory);

  // As Keyspace::adopt_after_fork.
  void adopt_after_fork();

  // Zero if there is no limit.
  uint64_t max_memory() const { return max_memory_; }

  bool has_disk() const { return disk_ != nullptr; }
  bool syncs_always() const { return sync_ == Sync::always; }
  // Makes every write so far durable, whatever the sync option. Throws OutcomeUnknown.
  void sync() {
    if (disk_) disk_->sync();
  }

 private:
  void load();
  // Throws ColdKeys.
  [[gnu::always_inline]] inline void run(const BatchView& batch, Replies& replies, Access access,
                                         const BatchRules& rules);
  // Reads back what `attempt` needs, until it gets through.
  [[gnu::noinline]] void run_warmed(ColdKeys keys, absl::FunctionRef<void()> attempt);
  // Removes expired keys and garbage until `enough` holds or none is left.
  void reclaim_until(absl::FunctionRef<bool()> enough);
  void keep_within_limit();
  void write(const BatchView& batch, Replies& replies, size_t size, const BatchRules& rules);
  // Journals the changes, then makes them visible and unlocks.
  Disk::Ticket commit(Transaction& transaction);

  Keyspace keyspace_;
  StoreSettings settings_;
  Sync sync_;
  Files& files_;
  std::unique_ptr<Disk> disk_;  // Null for memory:.
  uint64_t max_memory_;
  std::unique_ptr<MemoryLimit> limit_;           // Null with no max_memory.
  std::mutex backup_mutex_;                      // Held throughout a backup.
  std::atomic<Disk::Ticket> newest_ticket_ = 0;  // Kept only for Sync::always.
  std::atomic<size_t> last_shard_expired_ = 0;   // The next step goes on after it.
  Sweeper sweeper_;                              // Last, so that its thread stops first.
};

}  // namespace tenure::embedded
