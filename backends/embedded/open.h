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

std::shared_ptr<Store> open(const Options& options);

}  // namespace tenure::embedded
