#include "embedded/open.h"

#include <tenure/detail/in_process.h>

#include "embedded/database.h"
#include "embedded/memory_databases.h"
#include "store/command_rules.h"
#include "store/parse_number.h"

namespace tenure::embedded {
namespace {

// Refuses the use of a database that a fork tore.
struct WholeDatabase : std::shared_ptr<Database> {
  Database* operator->() const {
    if (get()->keyspace().is_torn()) [[unlikely]] {
      throw Unavailable("another thread was using the memory: store when this process was forked");
    }
    return get();
  }
};

class EmbeddedStore final : public Store, public Servable, public detail::InProcess {
 public:
  EmbeddedStore(std::shared_ptr<Database> database, StoreSettings settings, Sync sync)
      : Store(std::move(settings)),
        syncs_itself_(sync == Sync::always && !database->syncs_always()),
        database_{std::move(database)} {}

  void execute(const BatchView& batch, Replies& replies) override {
    using enum Database::Access;
    database_->execute(batch, replies, settings().read_only ? read_only : read_write);
    if (syncs_itself_ && has_writes(batch)) database_->sync();
  }

  void wait(std::string_view key, Millis timeout, const std::stop_token& stop) override {
    database_->keyspace().wait_for_list(key, timeout, stop);
  }

  ScanPage scan(std::string_view cursor, std::string_view pattern, size_t count) override {
    const std::optional<uint64_t> start = parse_number<uint64_t>(cursor.empty() ? "0" : cursor);
    if (!start) throw InvalidArgument("the cursor did not come from a scan of this store");
    ScanPage page;
    const uint64_t next = database_->keyspace().scan(*start, pattern, count, page.keys);
    if (next != 0) page.cursor = std::to_string(next);
    return page;
  }

  TimePoint now() override { return TimePoint(Millis(database_->keyspace().now())); }

  ExpiryStep expire_step(size_t limit) override {
    return settings().read_only ? ExpiryStep{} : database_->expire_step(limit);
  }

  StoreStats stats() override { return database_->stats(); }

  void backup(const std::string& directory) override { database_->backup(directory); }

  std::shared_ptr<Database> database() override {
    if (syncs_itself_) {
      throw InvalidArgument(
          "the store cannot be served with sync=always, since this process first opened it "
          "without");
    }
    return database_;
  }

 private:
  bool syncs_itself_;  // It has sync=always, and its database does not.
  WholeDatabase database_;
};

}  // namespace

std::shared_ptr<Store> open(const Options& options) {
  if (!options.directory.empty()) return open(std::make_shared<Database>(options), options);
  return open(memory_database(options), options);
}

std::shared_ptr<Store> open(std::shared_ptr<Database> database, const Options& options) {
  StoreSettings settings = database->settings();
  settings.read_only = options.settings.read_only;
  if (settings.read_only || !options.settings.active_expiry) settings.active_expiry = false;
  settings.on_background_error = options.settings.on_background_error;
  return std::make_shared<EmbeddedStore>(std::move(database), std::move(settings), options.sync);
}

}  // namespace tenure::embedded
