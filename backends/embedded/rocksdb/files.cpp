#include "embedded/rocksdb/files.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <rocksdb/env.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <tenure/error.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <thread>

#include "store/forks.h"

namespace tenure::embedded {
namespace {

namespace fs = std::filesystem;

class SystemMapping : public Mapping {
 public:
  SystemMapping(fs::path path, const Descriptor& file, size_t size, int protection)
      : path_(std::move(path)) {
    if (size == 0) return;
    void* start = ::mmap(nullptr, size, protection, MAP_SHARED, file.get(), 0);
    if (start == MAP_FAILED) throw_file_error("map", path_, errno);
    bytes_ = {static_cast<char*>(start), size};
    // A forked child must not keep a removed file's blocks allocated.
    ::madvise(start, size, MADV_DONTFORK);
  }

  ~SystemMapping() override {
    if (!bytes_.empty()) ::munmap(bytes_.data(), bytes_.size());
  }

  std::span<char> bytes() const override { return bytes_; }

  void sync() override {
    // Unmapping the pages at once loses nothing, and saves interrupting the writer for each one.
    ::madvise(bytes_.data(), bytes_.size(), MADV_DONTNEED);
    if (::msync(bytes_.data(), bytes_.size(), MS_SYNC) != 0) throw_file_error("sync", path_, errno);
  }

 protected:
  fs::path path_;

 private:
  std::span<char> bytes_;
};

// Read through memory, but written by system calls, which can report a full disk.
class WrittenFile final : public SystemMapping {
 public:
  WrittenFile(const fs::path& path, std::unique_ptr<Descriptor> file, size_t size)
      : SystemMapping(path, *file, size, PROT_READ), file_(std::move(file)) {}

  bool takes_stores() const override { return false; }

  void write(size_t offset, std::string_view head, std::string_view rest) override {
    while (!head.empty() || !rest.empty()) {
      const std::array parts{iovec{const_cast<char*>(head.data()), head.size()},
                             iovec{const_cast<char*>(rest.data()), rest.size()}};
      const ssize_t result = ::pwritev(file_->get(), parts.data(), 2, static_cast<off_t>(offset));
      if (result < 0 && errno != EINTR) throw_file_error("write", path_, errno);
      const auto written = static_cast<size_t>(std::max<ssize_t>(result, 0));
      const size_t of_head = std::min(written, head.size());
      head.remove_prefix(of_head);
      rest.remove_prefix(written - of_head);
      offset += written;
    }
  }

  void sync() override {
    if (::fdatasync(file_->get()) != 0) throw_file_error("sync", path_, errno);
  }

 private:
  std::unique_ptr<Descriptor> file_;
};

// Whether allocated blocks are known to stay the file's. A copy-on-write file system such as Btrfs
// or ZFS needs new ones for each write, and an overlay or a network may hide one of those.
bool overwrites_in_place(const Descriptor& file) {
  struct statfs system{};
  return ::fstatfs(file.get(), &system) == 0 &&
         (system.f_type == EXT4_SUPER_MAGIC || system.f_type == XFS_SUPER_MAGIC ||
          system.f_type == TMPFS_MAGIC);
}

// RocksDB's pool of threads is not there in a forked child, so each job gets a thread of its own.
// Closing a database waits for its jobs.
class EnvWithoutPool final : public rocksdb::EnvWrapper {
 public:
  EnvWithoutPool() : EnvWrapper(Env::Default()) {}

  void Schedule(void (*job)(void*), void* argument, Priority /*priority*/, void* /*tag*/,
                void (* /*cancel*/)(void*)) override {
    std::thread(job, argument).detach();
  }
  int UnSchedule(void* /*tag*/, Priority /*priority*/) override { return 0; }
  void IncBackgroundThreadsIfNeeded(int /*count*/, Priority /*priority*/) override {}
};

class SystemFiles final : public Files {
 public:
  std::unique_ptr<Mapping> create(const fs::path& path, size_t size) override {
    auto file = std::make_unique<Descriptor>(path, O_RDWR | O_CREAT | O_EXCL);
    try {
      int error = EINTR;
      while (error == EINTR) error = ::posix_fallocate(file->get(), 0, static_cast<off_t>(size));
      if (error != 0) throw_file_error("allocate", path, error);
      if (!overwrites_in_place(*file)) {
        return std::make_unique<WrittenFile>(path, std::move(file), size);
      }
      return std::make_unique<SystemMapping>(path, *file, size, PROT_READ | PROT_WRITE);
    } catch (...) {
      ::unlink(path.c_str());
      throw;
    }
  }

  std::unique_ptr<Mapping> read(const fs::path& path) override {
    const Descriptor file(path, O_RDONLY);
    struct stat status{};
    if (::fstat(file.get(), &status) != 0) throw_file_error("read", path, errno);
    const auto size = static_cast<size_t>(status.st_size);
    auto mapping = std::make_unique<SystemMapping>(path, file, size, PROT_READ);
    // An unreadable page is an error here, and would be a SIGBUS later.
    if (::madvise(mapping->bytes().data(), size, MADV_POPULATE_READ) != 0 && errno == EFAULT) {
      throw_file_error("read", path, EIO);
    }
    return mapping;
  }

  void rename(const fs::path& from, const fs::path& to) override {
    if (::rename(from.c_str(), to.c_str()) != 0) throw_file_error("rename", from, errno);
  }

  void remove(const fs::path& path) override {
    if (::unlink(path.c_str()) != 0 && errno != ENOENT) throw_file_error("remove", path, errno);
  }

  void sync_directory(const fs::path& path) override {
    const Descriptor directory(path, O_RDONLY | O_DIRECTORY);
    if (::fsync(directory.get()) != 0) throw_file_error("sync", path, errno);
  }

  rocksdb::Env& rocksdb_env() override {
    if (forks::generation() == 1) return *rocksdb::Env::Default();
    static auto* const without_pool = new EnvWithoutPool;  // Never destroyed, like the default.
    return *without_pool;
  }
};

}  // namespace

void Mapping::write(size_t offset, std::string_view head, std::string_view rest) {
  std::ranges::copy(rest, std::ranges::copy(head, &bytes()[offset]).out);
}

Files& Files::system() {
  // Never destroyed, since a store may itself be a static object.
  static auto* const files = new SystemFiles;
  return *files;
}

}  // namespace tenure::embedded
