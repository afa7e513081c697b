#pragma once

#include <optional>

#include "embedded/rocksdb/row_table.h"

namespace tenure::embedded {

// Fills a directory with given rows. Until finish() has made them durable the directory holds a
// marker file and no format, so a process that dies leaves nothing that opens.
class NewStore {
 public:
  // Throws InvalidArgument unless the path is absent or an empty directory, or StorageError.
  // A directory that it makes is for this user alone.
  NewStore(const std::filesystem::path& path, Files& files);
  NewStore(const NewStore&) = delete;
  NewStore& operator=(const NewStore&) = delete;
  // Empties the directory again if it is not finished.
  ~NewStore();

  // Throws as the constructor if the path is taken or cannot be written. Changes nothing.
  static void check_target(const std::filesystem::path& path);

  // Each key comes once. Sorted rows are written fastest.
  void add(std::string_view key, std::string_view value);
  void finish();

 private:
  void flush();
  void discard() noexcept;
  void remove_marker() noexcept;

  Options options_;
  bool was_there_;
  Directory directory_;
  std::optional<RowTable> table_;
  JournalRecord rows_;
  uint64_t parts_ = 0;  // Numbered as segments, so that the loss of the last ones shows.
  bool finished_ = false;
};

}  // namespace tenure::embedded
