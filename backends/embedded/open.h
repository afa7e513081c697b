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

std::shared_ptr<Store> open(const Options& options);

}  // namespace tenure::embedded
