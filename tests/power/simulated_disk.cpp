#include "simulated_disk.h"

#include <rocksdb/env.h>

#include <system_error>

namespace tenure::test {

using rocksdb::EnvOptions;
using rocksdb::Slice;
using rocksdb::Status;
using Kind = Operation::Kind;

class SimulatedDisk::JournalFile final : public embedded::Mapping {
 public:
  JournalFile(SimulatedDisk& disk, const fs::path& path, size_t size)
      : disk_(disk),
        path_(path),
        real_(system().create(path, size)),
        identity_(VolatileTree::identify(path)) {}

  std::span<char> bytes() const override { return real_->bytes(); }

  bool takes_stores() const override {
    return disk_.overwriting_ == Overwriting::in_place && real_->takes_stores();
  }

  // A write that fails leaves its first half.
  void write(size_t offset, std::string_view head, std::string_view rest) override {
    if (disk_.overwriting_ == Overwriting::in_place) return real_->write(offset, head, rest);
    if (!rest.empty()) real_->write(offset, head, rest.substr(0, rest.size() / 2));
    disk_.perform({Kind::write, path_}, [&] { real_->write(offset, head, rest); });
  }

  void sync() override {
    disk_.perform({Kind::sync, path_}, [&] { disk_.tree_.sync(identity_); });
  }

 private:
  SimulatedDisk& disk_;
  fs::path path_;
  std::unique_ptr<Mapping> real_;
  ino_t identity_;
};

class SimulatedDisk::TableFiles final : public rocksdb::EnvWrapper {
 public:
  explicit TableFiles(SimulatedDisk& disk) : EnvWrapper(&system().rocksdb_env()), disk_(disk) {}

  Status NewWritableFile(const std::string& path, std::unique_ptr<rocksdb::WritableFile>* file,
                         const EnvOptions& options) override {
    return written(path, file, [&] { return target()->NewWritableFile(path, file, options); });
  }

  Status ReopenWritableFile(const std::string& path, std::unique_ptr<rocksdb::WritableFile>* file,
                            const EnvOptions& options) override {
    return written(path, file, [&] { return target()->ReopenWritableFile(path, file, options); });
  }

  Status NewSequentialFile(const std::string& path, std::unique_ptr<rocksdb::SequentialFile>* file,
                           const EnvOptions& options) override {
    Status status =
        run({Kind::read, path}, [&] { return target()->NewSequentialFile(path, file, options); });
    if (status.ok()) *file = std::make_unique<InOrder>(*this, path, std::move(*file));
    return status;
  }

  Status NewRandomAccessFile(const std::string& path,
                             std::unique_ptr<rocksdb::RandomAccessFile>* file,
                             const EnvOptions& options) override {
    Status status =
        run({Kind::read, path}, [&] { return target()->NewRandomAccessFile(path, file, options); });
    if (status.ok()) *file = std::make_unique<AtRandom>(*this, path, std::move(*file));
    return status;
  }

  Status RenameFile(const std::string& from, const std::string& to) override {
    return run({Kind::rename, to}, [&] { return target()->RenameFile(from, to); });
  }

  Status LinkFile(const std::string& from, const std::string& to) override {
    return run({Kind::link, from}, [&] { return target()->LinkFile(from, to); });
  }

  Status DeleteFile(const std::string& path) override {
    return run({Kind::remove, path}, [&] { return target()->DeleteFile(path); });
  }

 private:
  struct Written final : rocksdb::WritableFileWrapper {
    Written(TableFiles& owner, const fs::path& name, std::unique_ptr<WritableFile> file)
        : WritableFileWrapper(file.get()),
          files(owner),
          path(name),
          real(std::move(file)),
          identity(VolatileTree::identify(name)) {}

    // A write that fails leaves its first half.
    Status Append(const Slice& data) override {
      const size_t half = data.size() / 2;
      Status status = real->Append({data.data(), half});
      if (!status.ok()) return status;
      return files.run({Kind::write, path},
                       [&] { return real->Append({data.data() + half, data.size() - half}); });
    }
    Status Append(const Slice& data, const rocksdb::DataVerificationInfo& /*info*/) override {
      return Append(data);
    }
    Status Sync() override {
      return files.run({Kind::sync, path}, [&] {
        files.disk_.tree_.sync(identity);
        return Status::OK();
      });
    }
    Status Fsync() override { return Sync(); }

    TableFiles& files;
    fs::path path;
    std::unique_ptr<WritableFile> real;
    ino_t identity;
  };

  struct InOrder final : rocksdb::SequentialFileWrapper {
    InOrder(TableFiles& owner, fs::path name, std::unique_ptr<SequentialFile> file)
        : SequentialFileWrapper(file.get()),
          files(owner),
          path(std::move(name)),
          real(std::move(file)) {}

    Status Read(size_t size, Slice* result, char* scratch) override {
      return files.run({Kind::read, path}, [&] { return real->Read(size, result, scratch); });
    }

    TableFiles& files;
    fs::path path;
    std::unique_ptr<SequentialFile> real;
  };

  struct AtRandom final : rocksdb::RandomAccessFileWrapper {
    AtRandom(TableFiles& owner, fs::path name, std::unique_ptr<RandomAccessFile> file)
        : RandomAccessFileWrapper(file.get()),
          files(owner),
          path(std::move(name)),
          real(std::move(file)) {}

    Status Read(uint64_t offset, size_t size, Slice* result, char* scratch) const override {
      return files.run({Kind::read, path},
                       [&] { return real->Read(offset, size, result, scratch); });
    }

    TableFiles& files;
    fs::path path;
    std::unique_ptr<RandomAccessFile> real;
  };

  Status run(const Operation& operation, const std::function<Status()>& work) {
    Status status;
    const int error = disk_.attempt(operation, [&] { status = work(); });
    if (error == 0) return status;
    const std::string cause = std::generic_category().message(error);
    return error == ENOSPC ? Status::NoSpace(operation.path.native(), cause)
                           : Status::IOError(operation.path.native(), cause);
  }

  Status written(const std::string& path, std::unique_ptr<rocksdb::WritableFile>* file,
                 const std::function<Status()>& open) {
    Status status = run({Kind::create, path}, open);
    if (status.ok()) *file = std::make_unique<Written>(*this, path, std::move(*file));
    return status;
  }

  SimulatedDisk& disk_;
};

SimulatedDisk::SimulatedDisk(const fs::path& root, Overwriting overwriting)
    : overwriting_(overwriting), table_files_(std::make_unique<TableFiles>(*this)), tree_(root) {}

SimulatedDisk::~SimulatedDisk() = default;

void SimulatedDisk::set_hook(Hook hook) {
  const std::lock_guard lock(mutex_);
  hook_ = std::move(hook);
}

Image SimulatedDisk::after_power_cut(Random& random) {
  const std::lock_guard lock(mutex_);
  return tree_.after_power_cut(random);
}

int SimulatedDisk::attempt(const Operation& operation, const std::function<void()>& work) {
  const std::lock_guard lock(mutex_);
  const int verdict = hook_ ? hook_(operation) : 0;
  if (verdict != 0) return verdict == skip ? 0 : verdict;
  const Kind kind = operation.kind;
  const bool about_names = kind != Kind::write && kind != Kind::sync && kind != Kind::read;
  if (about_names) tree_.observe();  // Directories and lock files are made without this class.
  work();
  if (about_names) tree_.observe();
  return 0;
}

void SimulatedDisk::perform(const Operation& operation, const std::function<void()>& work) {
  const int error = attempt(operation, work);
  if (error != 0) embedded::throw_file_error("use", operation.path, error);
}

std::unique_ptr<embedded::Mapping> SimulatedDisk::create(const fs::path& path, size_t size) {
  std::unique_ptr<embedded::Mapping> file;
  perform({Kind::create, path}, [&] { file = std::make_unique<JournalFile>(*this, path, size); });
  return file;
}

std::unique_ptr<embedded::Mapping> SimulatedDisk::read(const fs::path& path) {
  std::unique_ptr<embedded::Mapping> file;
  perform({Kind::read, path}, [&] { file = system().read(path); });
  return file;
}

void SimulatedDisk::rename(const fs::path& from, const fs::path& to) {
  perform({Kind::rename, to}, [&] { system().rename(from, to); });
}

void SimulatedDisk::remove(const fs::path& path) {
  perform({Kind::remove, path}, [&] { system().remove(path); });
}

void SimulatedDisk::sync_directory(const fs::path& path) {
  perform({Kind::sync_directory, path}, [&] { tree_.sync(VolatileTree::identify(path)); });
}

rocksdb::Env& SimulatedDisk::rocksdb_env() { return *table_files_; }

}  // namespace tenure::test
