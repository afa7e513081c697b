#pragma once

#include <functional>
#include <mutex>

#include "embedded/rocksdb/files.h"
#include "volatile_tree.h"

namespace tenure::test {

struct Operation {
  enum class Kind : uint8_t { create, write, sync, sync_directory, rename, link, remove, read };

  bool names(std::string_view part) const {
    return path.filename().native().find(part) != std::string::npos;
  }

  Kind kind;
  fs::path path;
};

// The journal's and RocksDB's files, really kept under one directory, but synced only to a
// VolatileTree. Operations run one at a time, and a hook sees each just before it does.
class SimulatedDisk final : public embedded::Files {
 public:
  // Returns zero to let the operation run, `skip`, or an errno value to fail it with.
  using Hook = std::function<int(const Operation&)>;
  // Has a sync succeed without doing anything.
  static constexpr int skip = -1;

  // With `copy_on_write`, each write to the journal is an operation too.
  enum class Overwriting : uint8_t { in_place, copy_on_write };

  explicit SimulatedDisk(const fs::path& root, Overwriting overwriting = Overwriting::in_place);
  ~SimulatedDisk() override;

  void set_hook(Hook hook);
  // What a power cut at this moment could leave. The disk goes on working. A hook may call it.
  Image after_power_cut(Random& random);

  std::unique_ptr<embedded::Mapping> create(const fs::path& path, size_t size) override;
  std::unique_ptr<embedded::Mapping> read(const fs::path& path) override;
  void rename(const fs::path& from, const fs::path& to) override;
  void remove(const fs::path& path) override;
  void sync_directory(const fs::path& path) override;
  rocksdb::Env& rocksdb_env() override;

 private:
  class JournalFile;
  class TableFiles;

  // Runs `work` unless the hook objects, and returns the hook's errno value.
  int attempt(const Operation& operation, const std::function<void()>& work);
  void perform(const Operation& operation, const std::function<void()>& work);

  const Overwriting overwriting_;
  const std::unique_ptr<TableFiles> table_files_;
  std::recursive_mutex mutex_;  // Guards all that follows.
  VolatileTree tree_;
  Hook hook_;
};

}  // namespace tenure::test
