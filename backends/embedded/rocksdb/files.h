#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

#include "embedded/rocksdb/descriptor.h"

namespace rocksdb {
class Env;
}

namespace tenure::embedded {

// A whole file in memory. What is written to it outlives the process at once, and a power cut
// after sync().
class Mapping {
 public:
  Mapping() = default;
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  virtual ~Mapping() = default;

  virtual std::span<char> bytes() const = 0;
  // Whether storing into bytes() is as good as write(). It is not where overwriting may need space.
  virtual bool takes_stores() const { return true; }
  // Writes `head` and then `rest`. Throws StorageError, perhaps having written a part.
  virtual void write(size_t offset, std::string_view head, std::string_view rest);
  virtual void sync() = 0;
};

// Every operation that changes a store's data on disk. All are thread-safe and throw StorageError.
class Files {
 public:
  // The operating system's.
  static Files& system();

  Files() = default;
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;
  virtual ~Files() = default;

  // Makes a new file of zeros with its blocks allocated, so that a full disk is an error here or
  // in Mapping::write(), and never a SIGBUS. A failure leaves no file.
  virtual std::unique_ptr<Mapping> create(const std::filesystem::path& path, size_t size) = 0;
  // The result must not be written to.
  virtual std::unique_ptr<Mapping> read(const std::filesystem::path& path) = 0;
  virtual void rename(const std::filesystem::path& from, const std::filesystem::path& to) = 0;
  // The file may be absent.
  virtual void remove(const std::filesystem::path& path) = 0;
  virtual void sync_directory(const std::filesystem::path& path) = 0;
  // What RocksDB does its own file operations through.
  virtual rocksdb::Env& rocksdb_env() = 0;
};

}  // namespace tenure::embedded
