#pragma once

#include <rocksdb/env.h>

#include <atomic>
#include <filesystem>

#include "embedded/rocksdb/files.h"

namespace tenure::embedded {

// The files of one open RocksDB database. It closes three gaps:
//
// - RocksDB names a new manifest in CURRENT before that manifest's own name is durable.
// - If the change then fails, RocksDB deletes the files that it brought, though CURRENT may already
//   lead to them. So from then on nothing is deleted, and the next open sorts the files out.
// - A failed read of the file that it is about to ingest aborts the process. So that file is
//   brought into memory when it is opened, which may fail safely.
class TableEnv final : public rocksdb::EnvWrapper {
 public:
  static constexpr std::string_view fold_file_name = "fold.new";

  explicit TableEnv(Files& files) : EnvWrapper(&files.rocksdb_env()), files_(files) {}

  // Whether the database may be wrong about which manifest is current.
  bool is_in_doubt() const { return in_doubt_; }

  rocksdb::Status NewDirectory(const std::string& path,
                               std::unique_ptr<rocksdb::Directory>* result) override;
  rocksdb::Status NewRandomAccessFile(const std::string& path,
                                      std::unique_ptr<rocksdb::RandomAccessFile>* result,
                                      const rocksdb::EnvOptions& options) override;
  rocksdb::Status RenameFile(const std::string& from, const std::string& to) override;
  rocksdb::Status DeleteFile(const std::string& path) override;

 private:
  class OpenDirectory;

  rocksdb::Status sync_directory(const std::filesystem::path& path);

  Files& files_;
  std::atomic<bool> in_doubt_ = false;
};

}  // namespace tenure::embedded
