#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

namespace tenure::embedded {

// What a sequence of records comes to: some erased ranges, and over them the last change of each
// row. It points into the records, which must outlive it.
class NetChanges {
 public:
  struct Row {
    static constexpr uint32_t no_value = std::numeric_limits<uint32_t>::max();

    std::string_view key() const { return {start, key_size}; }
    std::string_view value() const { return {start + key_size, value_size}; }
    bool is_erased() const { return value_size == no_value; }

    const char* start;
    uint32_t key_size;
    uint32_t value_size;
    uint32_t ranges_before;  // How many range erasures came before this change.
    uint32_t hash;
    uint64_t sort_word;  // Scratch for the sort.
  };

  struct Range {
    std::string_view begin;
    std::string_view end;
  };

  // Returns false if the record is malformed.
  bool add(std::string_view record);
  // Call it once, after the last add() and before reading the result.
  void finish();
  // Starts again, keeping the memory.
  void clear();

  bool empty() const { return rows_.empty() && ranges_.empty(); }
  // Sorted by key. None was erased by a range that came after it.
  std::span<const Row> rows() const { return rows_; }
  // Sorted and disjoint. They apply to older rows only.
  std::span<const Range> ranges() const { return ranges_; }

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t row = 0;  // One more than an index into rows_; zero in a free slot.
  };

  void settle(const Row& row);
  void settle_pending();
  void grow_index();
  void drop_rows_erased_by_ranges();
  void merge_ranges();

  std::vector<Row> rows_;
  std::vector<Range> ranges_;
  // Changes wait here for a moment, while their slots are fetched into the cache.
  std::vector<Row> pending_;
  // Finds a key's row, by linear probing. The size is a power of two.
  std::vector<Slot> index_ = std::vector<Slot>(256);
};

}  // namespace tenure::embedded
