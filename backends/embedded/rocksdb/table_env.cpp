#include "embedded/rocksdb/table_env.h"

#include <tenure/error.h>

namespace tenure::embedded {

using rocksdb::Status;

namespace {

class FileInMemory final : public rocksdb::RandomAccessFile {
 public:
  explicit FileInMemory(std::unique_ptr<Mapping> file) : file_(std::move(file)) {}

  Status Read(uint64_t offset, size_t size, rocksdb::Slice* result, char* scratch) const override {
    const std::string_view bytes(file_->bytes().data(), file_->bytes().size());
    *result = {scratch, offset < bytes.size() ? bytes.copy(scratch, size, offset) : 0};
    return Status::OK();
  }

 private:
  std::unique_ptr<Mapping> file_;
};

}  // namespace

class TableEnv::OpenDirectory final : public rocksdb::Directory {
 public:
  OpenDirectory(TableEnv& env, std::filesystem::path path) : env_(env), path_(std::move(path)) {}

  Status Fsync() override { return env_.sync_directory(path_); }
  Status Close() override { return Status::OK(); }

 private:
  TableEnv& env_;
  std::filesystem::path path_;
};

Status TableEnv::sync_directory(const std::filesystem::path& path) try {
  files_.sync_directory(path);
  return Status::OK();
} catch (const StorageError& error) {
  in_doubt_ = true;
  return Status::IOError(error.what());
}

Status TableEnv::NewDirectory(const std::string& path,
                              std::unique_ptr<rocksdb::Directory>* result) {
  *result = std::make_unique<OpenDirectory>(*this, path);
  return Status::OK();
}

Status TableEnv::NewRandomAccessFile(const std::string& path,
                                     std::unique_ptr<rocksdb::RandomAccessFile>* result,
                                     const rocksdb::EnvOptions& options) try {
  if (!path.ends_with(fold_file_name)) return target()->NewRandomAccessFile(path, result, options);
  *result = std::make_unique<FileInMemory>(files_.read(path));
  return Status::OK();
} catch (const StorageError& error) {
  return Status::IOError(error.what());
}

Status TableEnv::RenameFile(const std::string& from, const std::string& to) {
  const std::filesystem::path path = to;
  if (path.filename() != "CURRENT") return target()->RenameFile(from, to);
  Status status = sync_directory(path.parent_path());
  if (status.ok()) status = target()->RenameFile(from, to);
  if (!status.ok()) in_doubt_ = true;
  return status;
}

Status TableEnv::DeleteFile(const std::string& path) {
  return in_doubt_ ? Status::OK() : target()->DeleteFile(path);
}

}  // namespace tenure::embedded
