#pragma once

#include <sys/types.h>
#include <tenure/store.h>

#include <filesystem>
#include <memory>
#include <tuple>

#include "embedded/rocksdb/descriptor.h"

namespace tenure::embedded {

// Lets one Directory at a time write a store, among all processes.
//
// It is an fcntl lock, which a forked child does not inherit. Such a lock does not exclude its own
// process, and closing any descriptor of the file drops it, so the process keeps a list as well.
class DirectoryLock {
 public:
  // A process and a directory.
  using Identity = std::tuple<pid_t, dev_t, ino_t>;

  static constexpr const char* file_name = "tenure.lock";

  // Takes the lock, or if `read_only` just checks that nobody has it. Throws AlreadyOpen,
  // StorageError, or Unavailable in a process that was forked while a directory was loaded.
  DirectoryLock(const std::filesystem::path& directory, const StoreSettings& settings);
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;
  ~DirectoryLock();

  // Throws AlreadyOpen if any process has the lock.
  static void require_free(const std::filesystem::path& directory);

 private:
  Identity identity_;
  std::unique_ptr<Descriptor> file_;  // Null for a reader.
};

}  // namespace tenure::embedded
