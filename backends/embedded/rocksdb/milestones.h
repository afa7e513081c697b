#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string_view>

#include "embedded/rocksdb/files.h"

namespace tenure::embedded {

// How far a store's history is known to reach. Neither the journal nor RocksDB's manifest can tell
// that its own end is gone, so this is kept apart from both, in a file's name: a rename is atomic
// and takes no space. A number is noted only once it is true, so it may lag but never leads.
// Thread-safe.
class Milestones {
 public:
  struct Numbers {
    uint64_t folded = 0;  // The table holds this segment.
    uint64_t synced = 0;  // This segment is in the table, or its file has been synced.

    bool operator==(const Numbers&) const = default;
  };

  static constexpr std::string_view prefix = "tenure.history.";
  static std::optional<Numbers> parse(std::string_view file_name);

  // The file for `numbers` exists, or create() is called next.
  Milestones(Files& files, std::filesystem::path directory, Numbers numbers)
      : files_(files), directory_(std::move(directory)), numbers_(numbers) {}

  // The caller syncs the directory.
  void create() const;

  Numbers numbers() const;
  // Durably raises each number that is lower. Throws StorageError.
  void raise(Numbers reached);

 private:
  std::filesystem::path path_of(Numbers numbers) const;

  Files& files_;
  const std::filesystem::path directory_;
  mutable std::mutex mutex_;
  Numbers numbers_;  // Guarded by mutex_, like durable_.
  bool durable_ = true;
};

}  // namespace tenure::embedded
