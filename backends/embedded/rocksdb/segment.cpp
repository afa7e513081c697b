// Segment: header | frame | frame | ... | seal | zeros. Numbers are little-endian.
// Header:  "TenureJ1" | segment number (8 bytes) | synced offset (5) | check of that offset (3).
// Frame:   record size (8) | low half of the record's XXH3 (4) | record.
// The seal is the frame of an empty record.
//
// The synced offset is stored only after a sync returns, in one aligned word, so whichever value
// of it reaches the disk is true. A bad frame before it is damage; one after it is a torn tail.

#include "embedded/rocksdb/segment.h"

#define XXH_INLINE_ALL
#include <tenure/error.h>
#include <xxhash.h>

#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <optional>
#include <string>

#include "embedded/rocksdb/net_changes.h"

namespace tenure::embedded {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "TenureJ1";
// Offsets and sizes in the header, then in a frame. The mark is the synced offset with its check.
constexpr size_t number_at = 8;
constexpr size_t mark_at = 16;
constexpr size_t header_size = 24;
constexpr size_t checksum_at = 8;
constexpr size_t frame_overhead = 12;
constexpr int offset_bits = 40;

template <class Number>
Number load(const char* from) {
  Number number;
  std::memcpy(&number, from, sizeof number);
  return number;
}

template <class Number>
void store(Number number, char* to) {
  std::memcpy(to, &number, sizeof number);
}

uint64_t mark_for(uint64_t synced_offset) {
  return synced_offset | (XXH3_64bits(&synced_offset, sizeof synced_offset) << offset_bits);
}

// Returns nullopt if the header is not intact.
std::optional<size_t> synced_offset(std::string_view segment, uint64_t number) {
  if (segment.size() < header_size || !segment.starts_with(magic) ||
      load<uint64_t>(&segment[number_at]) != number) {
    return std::nullopt;
  }
  const auto mark = load<uint64_t>(&segment[mark_at]);
  const uint64_t offset = mark & ((uint64_t{1} << offset_bits) - 1);
  return mark == mark_for(offset) ? std::optional(offset) : std::nullopt;
}

// Returns nullopt if `bytes` does not start with an intact frame.
std::optional<std::string_view> first_record(std::string_view bytes) {
  if (bytes.size() < frame_overhead) return std::nullopt;
  const auto size = load<uint64_t>(&bytes.front());
  if (size > bytes.size() - frame_overhead) return std::nullopt;
  const Segment::Frame frame(bytes.substr(frame_overhead, size));
  if (frame.checksum != load<uint32_t>(&bytes[checksum_at])) return std::nullopt;
  return frame.record;
}

// Each store to the journal is a cache miss, which the writer would wait for as it unlocks. `rest`
// starts with the frame just written, and the next is likely to be as long.
void prefetch_for_next(std::span<char> rest, size_t record_size) {
  constexpr size_t line = 64;
  constexpr size_t most = 1024;
  const size_t size = frame_overhead + record_size;
  const size_t end = std::min(rest.size(), size + std::min(size, most) + line);
  for (size_t offset = size + line; offset < end; offset += line) {
    __builtin_prefetch(&rest[offset], /*rw=*/1);
  }
}

}  // namespace

Segment::Frame::Frame(std::string_view record_bytes)
    : record(record_bytes),
      checksum(static_cast<uint32_t>(XXH3_64bits(record.data(), record.size()))) {}

size_t Segment::size_to_hold(size_t record_size) {
  return header_size + record_size + (2 * frame_overhead);
}

Segment::Segment(const Directory& directory, uint64_t number, size_t size)
    : directory_(directory),
      number_(number),
      file_(directory.files().create(directory.path_of({number}), size)),
      bytes_(file_->bytes()),
      used_(header_size),
      stage_(SegmentName::Stage::fresh) {
  std::array<char, header_size> header{};
  magic.copy(header.data(), magic.size());
  store(number, &header[number_at]);
  store(mark_for(0), &header[mark_at]);
  try {
    file_->write(0, {header.data(), header.size()}, {});
  } catch (const StorageError&) {
    remove();
    throw;
  }
}

Segment::Segment(const Directory& directory, SegmentName name)
    : directory_(directory),
      number_(name.number),
      file_(directory.files().read(directory.path_of(name))),
      bytes_(file_->bytes()),
      stage_(name.stage) {}

SegmentName Segment::name() const {
  const std::lock_guard lock(name_mutex_);
  return {number_, stage_};
}

size_t Segment::room() const {
  const size_t taken = used_ + (2 * frame_overhead);
  return bytes_.size() > taken ? bytes_.size() - taken : 0;
}

void Segment::append(const Frame& frame) {
  std::array<char, frame_overhead> head{};
  char* out = takes_stores_ ? &bytes_[used_] : head.data();
  store<uint64_t>(frame.record.size(), out);
  store(frame.checksum, out + checksum_at);
  if (takes_stores_) {
    std::memcpy(out + frame_overhead, frame.record.data(), frame.record.size());
    prefetch_for_next(bytes_.subspan(used_), frame.record.size());
  } else {
    file_->write(used_, {head.data(), head.size()}, frame.record);
  }
  used_ += frame_overhead + frame.record.size();
}

void Segment::seal() {
  append(Frame(""));
  sealed_ = true;
}

void Segment::store_mark(uint64_t synced_offset) {
  const uint64_t mark = mark_for(synced_offset);
  if (takes_stores_) {
    std::atomic_ref(*reinterpret_cast<uint64_t*>(&bytes_[mark_at])).store(mark);
  } else {
    file_->write(mark_at, {reinterpret_cast<const char*>(&mark), sizeof mark}, {});
  }
}

void Segment::sync(size_t size) {
  file_->sync();
  store_mark(size);

  std::unique_lock lock(name_mutex_);
  if (removed_ || stage_ == SegmentName::Stage::synced) return;
  directory_.files().rename(directory_.path_of({number_, stage_}),
                            directory_.path_of({number_, SegmentName::Stage::synced}));
  stage_ = SegmentName::Stage::synced;
  lock.unlock();
  directory_.files().sync_directory(directory_.path());
  directory_.milestones().raise({.synced = number_});
}

void Segment::remove() {
  const std::lock_guard lock(name_mutex_);
  directory_.files().remove(directory_.path_of({number_, stage_}));
  removed_ = true;
}

Corruption Segment::damaged(size_t offset) const {
  return Corruption(with_real_paths(path()) + " is damaged at byte " + std::to_string(offset));
}

size_t Segment::visit_records(size_t from, size_t to,
                              absl::FunctionRef<void(std::string_view)> visit) const {
  size_t offset = std::max(from, header_size);
  while (offset < to) {
    const auto record = first_record({&bytes_[offset], to - offset});
    if (!record) throw damaged(offset);
    visit(*record);
    offset += frame_overhead + record->size();
  }
  return offset;
}

bool Segment::read_into(NetChanges& changes) const {
  const std::string_view bytes(bytes_.data(), bytes_.size());
  // A segment that this process wrote is known to be whole, and sync() may be storing its mark.
  const std::optional<size_t> intact_to = used_ > 0 ? used_ : synced_offset(bytes, number_);
  if (!intact_to) {
    if (name().stage == SegmentName::Stage::synced) throw damaged(0);
    return false;
  }
  size_t offset = header_size;
  while (const auto record = first_record(bytes.substr(offset))) {
    if (record->empty()) return true;
    if (!changes.add(*record)) throw damaged(offset);
    offset += frame_overhead + record->size();
  }
  if (offset < *intact_to) throw damaged(offset);
  return false;
}

}  // namespace tenure::embedded
