#include "embedded/rocksdb/journal_record.h"

#include <algorithm>
#include <limits>

namespace tenure::embedded {
namespace {

bool take_size(std::string_view& bytes, size_t& size) {
  size = 0;
  for (int shift = 0; shift < 35 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    size |= size_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return size < std::numeric_limits<uint32_t>::max();
  }
  return false;
}

}  // namespace

bool JournalRecord::take_change(std::string_view& bytes, RowChange& change) {
  using enum RowChange::Kind;
  if (bytes.empty()) return false;
  change.kind = static_cast<RowChange::Kind>(bytes.front());
  bytes.remove_prefix(1);
  size_t key_size = 0;
  size_t value_size = 0;
  if (change.kind < put || change.kind > erase_range || !take_size(bytes, key_size) ||
      !take_size(bytes, value_size) || key_size == 0 || key_size + value_size > bytes.size()) {
    return false;
  }
  change.key = bytes.substr(0, key_size);
  change.value = bytes.substr(key_size, value_size);
  bytes.remove_prefix(key_size + value_size);
  return true;
}

void JournalRecord::grow(size_t needed) {
  const size_t capacity = std::max(needed, 2 * capacity_);
  auto larger = std::make_unique_for_overwrite<char[]>(capacity);
  std::memcpy(larger.get(), data_, size_);
  heap_ = std::move(larger);
  data_ = heap_.get();
  capacity_ = capacity;
}

}  // namespace tenure::embedded
