#include "embedded/rocksdb/directory_lock.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <set>

#include "embedded/open.h"
#include "store/forks.h"

namespace tenure::embedded {
namespace {

namespace fs = std::filesystem;

// Guarded by forks::mutex.
struct Held {
  std::set<DirectoryLock::Identity> directories;
  size_t open = 0;         // With those that are only read.
  uint64_t opened_in = 0;  // The generation of the process that opened them.
};

Held& held() {
  static auto* const locks = new Held;  // Never destroyed: a store may be a static object.
  return *locks;
}

DirectoryLock::Identity identity_of(const fs::path& directory) {
  struct stat status{};
  if (::stat(directory.c_str(), &status) != 0) throw_file_error("open", directory, errno);
  return {::getpid(), status.st_dev, status.st_ino};
}

struct flock whole_file() {
  struct flock whole{};
  whole.l_type = F_WRLCK;
  return whole;
}

[[noreturn]] void refuse(const fs::path& directory, const std::string& owner) {
  throw AlreadyOpen("the store in " + with_real_paths(directory) + " is already open in " + owner);
}

[[noreturn]] void refuse_to_child(const fs::path& directory) {
  throw Unavailable("the store in " + with_real_paths(directory) +
                    " has no owner, and a process that was forked while its parent had a "
                    "directory loaded can only attach to one");
}

void refuse_if_locked(const fs::path& directory, const Descriptor& file) {
  struct flock whole = whole_file();
  if (::fcntl(file.get(), F_GETLK, &whole) != 0) throw_file_error("lock", directory, errno);
  if (whole.l_type != F_UNLCK) refuse(directory, "process " + std::to_string(whole.l_pid));
}

// The caller holds forks::mutex.
void refuse_if_owned(const fs::path& directory) {
  if (held().directories.contains(identity_of(directory))) refuse(directory, "this process");
  const fs::path path = directory / DirectoryLock::file_name;
  if (is_there(path)) refuse_if_locked(directory, Descriptor(path, O_RDONLY));
}

}  // namespace

DirectoryLock::DirectoryLock(const fs::path& directory, const StoreSettings& settings) {
  const Identity identity = identity_of(directory);
  const std::lock_guard guard(forks::mutex);
  // Then RocksDB's process-wide locks may be held by threads that this process lacks.
  const bool inherited_a_store = held().open > 0 && held().opened_in != forks::generation();
  if (settings.read_only || inherited_a_store) {
    refuse_if_owned(directory);
    if (inherited_a_store) refuse_to_child(directory);
  } else {
    if (held().directories.contains(identity)) refuse(directory, "this process");
    const fs::path path = directory / file_name;
    auto file = std::make_unique<Descriptor>(path, O_RDWR | O_CREAT);
    struct flock whole = whole_file();
    while (::fcntl(file->get(), F_SETLK, &whole) != 0) {
      if (errno != EAGAIN && errno != EACCES) throw_file_error("lock", path, errno);
      refuse_if_locked(directory, *file);
    }
    held().directories.insert(identity);
    identity_ = identity;
    file_ = std::move(file);
  }
  ++held().open;
  held().opened_in = forks::generation();
}

DirectoryLock::~DirectoryLock() {
  const std::lock_guard guard(forks::mutex);
  file_.reset();
  held().directories.erase(identity_);
  --held().open;
}

void DirectoryLock::require_free(const fs::path& directory) {
  const std::lock_guard guard(forks::mutex);
  refuse_if_owned(directory);
}

}  // namespace tenure::embedded
