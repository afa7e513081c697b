#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "embedded/open.h"
#include "embedded/rocksdb/files.h"
#include "embedded/rocksdb/milestones.h"

namespace tenure::embedded {

class DirectoryLock;

// Which segment of the journal a file holds.
struct SegmentName {
  // A segment is renamed after its first sync, so the name tells whether a power cut can explain a
  // missing header or a missing predecessor.
  enum class Stage : uint8_t { synced, fresh };

  uint64_t number = 0;
  Stage stage = Stage::fresh;

  auto operator<=>(const SegmentName&) const = default;
};

// A store's directory: its names, its format version and its lock. The format file is made last, so
// a directory that has it holds a whole store.
class Directory {
 public:
  // Checks that the path is a store or can become one, and only then creates and locks it. Throws
  // as Disk's constructor.
  Directory(const Options& options, Files& files);
  Directory(const Directory&) = delete;
  Directory& operator=(const Directory&) = delete;
  ~Directory();

  // Throws AlreadyOpen if the path is a store and is locked.
  static void require_no_owner(const std::filesystem::path& path);
  // A text that changes before a new owner's first write. Empty if there is no store to read.
  static std::string edition(const std::filesystem::path& path);

  // False until a new store's table exists and mark_formatted() is called.
  bool is_formatted() const { return formatted_; }
  // `folded` is the table's last segment.
  void mark_formatted(uint64_t folded = 0);
  // Only once it is formatted.
  Milestones& milestones() const { return *milestones_; }

  Files& files() const { return files_; }
  // These paths are pinned: they lead to the directory that was locked, even if it is moved and
  // another takes its place. A message shows them through with_real_paths().
  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path table_path() const;
  std::filesystem::path path_of(SegmentName name) const;
  // Oldest first.
  std::vector<SegmentName> segments() const;

 private:
  // Returns whether the store is formatted; throws if the files are not a store's.
  bool inspect() const;
  void check_format() const;
  void create() const;
  void find_milestones();

  Files& files_;
  std::filesystem::path path_;
  std::unique_ptr<Descriptor> pin_;
  std::unique_ptr<DirectoryLock> lock_;
  std::unique_ptr<Milestones> milestones_;
  bool formatted_ = false;
};

}  // namespace tenure::embedded
