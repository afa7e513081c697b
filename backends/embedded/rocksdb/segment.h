#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>

#include "embedded/rocksdb/directory.h"
#include "embedded/rocksdb/files.h"

namespace tenure::embedded {

class NetChanges;

// One file of the journal. It is written once, from the front, by the process that created it.
// append() and seal() need the caller's lock; one sync() and remove() may run beside them.
class Segment {
 public:
  // A record's bytes with their checksum, which is worked out before any lock is taken.
  struct Frame {
    explicit Frame(std::string_view record_bytes);

    std::string_view record;
    uint32_t checksum;
  };

  // The size of a file with room for one record of that many bytes.
  static size_t size_to_hold(size_t record_size);

  // Creates a segment to write.
  Segment(const Directory& directory, uint64_t number, size_t size);
  // Opens a segment that an earlier process left, to read.
  Segment(const Directory& directory, SegmentName name);

  uint64_t number() const { return number_; }
  SegmentName name() const;
  std::filesystem::path path() const { return directory_.path_of(name()); }

  size_t used() const { return used_; }
  // The size of the largest record that fits.
  size_t room() const;
  // These two throw StorageError only if the file takes no stores, and can then be tried again.
  void append(const Frame& frame);
  // Marks the end, which tells recovery that the next segment follows without a gap.
  void seal();
  bool is_sealed() const { return sealed_; }
  // Makes the first `size` bytes and the file's name durable.
  void sync(size_t size);
  void remove();

  // Adds each intact record to `changes`, up to the first that is not. Returns whether it reached
  // the seal. Throws Corruption if it stopped within data that was synced.
  bool read_into(NetChanges& changes) const;
  // Visits the records between two values that used() has had, or from the first if `from` is zero.
  // Returns where to go on. It may run beside append(). Throws Corruption.
  size_t visit_records(size_t from, size_t to,
                       absl::FunctionRef<void(std::string_view)> visit) const;

 private:
  Corruption damaged(size_t offset) const;
  void store_mark(uint64_t synced_offset);

  const Directory& directory_;
  const uint64_t number_;
  const std::unique_ptr<Mapping> file_;
  const std::span<char> bytes_;
  const bool takes_stores_ = file_->takes_stores();
  size_t used_ = 0;
  bool sealed_ = false;

  mutable std::mutex name_mutex_;
  SegmentName::Stage stage_;  // Guarded by name_mutex_, like removed_.
  bool removed_ = false;
};

}  // namespace tenure::embedded
