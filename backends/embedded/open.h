#pragma once

#include <tenure/store.h>

#include <filesystem>
#include <memory>
#include <string>

namespace tenure::embedded {

enum class Sync : uint8_t { every_second, always };

struct Options {
  StoreSettings settings;
  // Empty for a store without a disk.
  std::filesystem::path directory;
  // For a store without a disk: opens of one name in this process share a store, unless it is
  // empty.
  std::string name;
  Sync sync = Sync::every_second;
  // The most bytes that keys and values may take in RAM. Zero sets no limit.
  uint64_t max_memory = 0;
};

class Database;

// What a Store also derives from if a Server can serve it.
class Servable {
 public:
  // Throws InvalidArgument if the data is in another process.
  virtual std::shared_ptr<Database> database() = 0;

 protected:
  ~Servable() = default;
};

// A directory is locked by another Database, in this process or another.
class AlreadyOpen : public Unavailable {
 public:
  using Unavailable::Unavailable;
};

// A directory opened this way is not shared: see shared/open.h.
std::shared_ptr<Store> open(const Options& options);

// One more Store on a database. Of the options, read_only, sync and the error callback are its own.
std::shared_ptr<Store> open(std::shared_ptr<Database> database, const Options& options);

}  // namespace tenure::embedded
