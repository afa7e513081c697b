#include "embedded/memory_databases.h"

#include <map>
#include <set>

#include "embedded/database.h"
#include "store/forks.h"

namespace tenure::embedded {
namespace {

// The databases without a disk. Guarded by forks::mutex.
struct InMemory {
  std::set<Database*> all;
  std::map<std::string, std::weak_ptr<Database>> named;
};

InMemory& in_memory() {
  static auto* const databases = new InMemory;  // Never destroyed: a store may be a static object.
  return *databases;
}

[[maybe_unused]] const int registered = pthread_atfork(nullptr, nullptr, [] {
  for (Database* database : in_memory().all) database->adopt_after_fork();
});

std::shared_ptr<Database> make_database(const Options& options) {
  std::shared_ptr<Database> made(new Database(options), [](Database* database) {
    std::unique_lock lock(forks::mutex);
    in_memory().all.erase(database);
    lock.unlock();
    if (!database->keyspace().is_torn()) delete database;
  });
  const std::lock_guard lock(forks::mutex);
  in_memory().all.insert(made.get());
  return made;
}

std::shared_ptr<Database> find_or_make(Options options) {
  options.settings.read_only = false;
  // The name is looked up before a database is made for it, and again after.
  for (std::shared_ptr<Database> made;; made = make_database(options)) {
    const std::lock_guard lock(forks::mutex);
    auto& named = in_memory().named;
    if (std::shared_ptr<Database> found = named[options.name].lock()) return found;
    if (!made) continue;
    named[options.name] = made;
    std::erase_if(named, [](const auto& entry) { return entry.second.expired(); });
    return made;
  }
}

}  // namespace

std::shared_ptr<Database> memory_database(const Options& options) {
  if (options.name.empty()) return make_database(options);
  std::shared_ptr<Database> database = find_or_make(options);
  const StoreSettings& wanted = options.settings;
  if (wanted.clock && wanted.clock != database->settings().clock) {
    throw InvalidArgument("memory:" + options.name + " is already open with another clock");
  }
  if (!wanted.active_expiry && !wanted.read_only && database->settings().active_expiry) {
    throw InvalidArgument("memory:" + options.name + " is already open with active_expiry on");
  }
  if (options.max_memory != 0 && options.max_memory != database->max_memory()) {
    throw InvalidArgument("memory:" + options.name + " is already open with another max_memory");
  }
  return database;
}

}  // namespace tenure::embedded
