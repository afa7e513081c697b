#include "embedded/open.h"

#include <charconv>

#include "embedded/database.h"

namespace tenure::embedded {
namespace {

class EmbeddedStore final : public Store, public Servable {
 public:
  EmbeddedStore(std::shared_ptr<Database> database, StoreSettings settings)
      : Store(std::move(settings)), database_(std::move(database)) {}

  void execute(const BatchView& batch, Replies& replies) override {
    using enum Database::Access;
    database_->execute(batch, replies, settings().read_only ? read_only : read_write);
  }

  void wait(std::string_view key, Millis timeout, const std::stop_token& stop) override {
    database_->keyspace().wait_for_list(key, timeout, stop);
  }

  ScanPage scan(std::string_view cursor, std::string_view pattern, size_t count) override {
    uint64_t position = 0;
    const auto [end, error] = std::from_chars(cursor.begin(), cursor.end(), position);
    if (!cursor.empty() && (error != std::errc() || end != cursor.end())) {
      throw InvalidArgument("the cursor did not come from a scan of this store");
    }
    ScanPage page;
    position = database_->keyspace().scan(position, pattern, count, page.keys);
    if (position != 0) page.cursor = std::to_string(position);
    return page;
  }

  TimePoint now() override { return TimePoint(Millis(database_->keyspace().now())); }

  ExpiryStep expire_step(size_t limit) override {
    return settings().read_only ? ExpiryStep{} : database_->expire_step(limit);
  }

  StoreStats stats() override { return database_->keyspace().stats(); }

  std::shared_ptr<Database> database() override { return database_; }

 private:
  std::shared_ptr<Database> database_;
};

// The first open of a name decides its clock and its expiry. Each open may be read-only or not.
std::shared_ptr<Database> shared_database(Options options) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<Database>> databases;
  const std::lock_guard lock(mutex);
  std::shared_ptr<Database> database = databases[options.name].lock();
  if (!database) {
    options.settings.read_only = false;
    databases[options.name] = database = std::make_shared<Database>(options);
    std::erase_if(databases, [](const auto& named) { return named.second.expired(); });
  }
  const StoreSettings& wanted = options.settings;
  if (wanted.clock && wanted.clock != database->settings().clock) {
    throw InvalidArgument("memory:" + options.name + " is already open with another clock");
  }
  if (!wanted.active_expiry && !wanted.read_only && database->settings().active_expiry) {
    throw InvalidArgument("memory:" + options.name + " is already open with active_expiry on");
  }
  return database;
}

}  // namespace

std::shared_ptr<Store> open(const Options& options) {
  const bool shared = options.directory.empty() && !options.name.empty();
  auto database = shared ? shared_database(options) : std::make_shared<Database>(options);
  StoreSettings settings = database->settings();
  settings.read_only = options.settings.read_only;
  if (settings.read_only) settings.active_expiry = false;
  settings.on_background_error = options.settings.on_background_error;
  return std::make_shared<EmbeddedStore>(std::move(database), std::move(settings));
}

}  // namespace tenure::embedded
