#include "chunk.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <unordered_map>

namespace tenure::tables {
namespace {

constexpr size_t word = 8;
constexpr bool is_little_endian = std::endian::native == std::endian::little;

template <class T>
void pack_words(Packer& out, std::span<const T> values) {
  if constexpr (is_little_endian) {
    out.raw({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  } else {
    for (const T value : values) out.number(std::bit_cast<uint64_t>(value));
  }
}

template <class T>
void append_words(std::vector<T>& values, std::string_view bytes) {
  const size_t start = values.size();
  values.resize(start + bytes.size() / word);
  if constexpr (is_little_endian) {
    std::memcpy(values.data() + start, bytes.data(), bytes.size());
  } else {
    for (size_t i = 0; i < bytes.size(); i += word) {
      values[start + i / word] = std::bit_cast<T>(load<uint64_t>(bytes.substr(i)));
    }
  }
}

void pack_nulls(Packer& out, const Column& column, size_t first, size_t count) {
  std::vector<uint8_t> bits;
  for (size_t i = 0; i < count; ++i) {
    if (!column.is_null(first + i)) continue;
    bits.resize((count + 7) / 8);
    bits[i / 8] |= 1U << (i % 8);
  }
  out.number<uint8_t>(bits.empty() ? 0 : 1);
  for (const uint8_t byte : bits) out.number(byte);
}

void pack_categories(Packer& out, std::span<const std::string> values) {
  std::unordered_map<std::string_view, uint16_t> codes;
  std::vector<std::string_view> distinct;
  for (const std::string& value : values) {
    if (codes.try_emplace(value, distinct.size()).second) distinct.emplace_back(value);
  }
  out.number<uint16_t>(distinct.size());
  for (const std::string_view text : distinct) out.text(text);
  for (const std::string& value : values) out.number(codes[value]);
}

}  // namespace

bool is_instant(int64_t micros) {
  using std::chrono::sys_days;
  using std::chrono::year;
  const DateTime::Instant instant{std::chrono::microseconds(micros)};
  return instant >= sys_days(year(0) / 1 / 1) && instant < sys_days(year(10'000) / 1 / 1);
}

Dict::Item Chunk::pack(std::string key, const Column& column, size_t first, size_t count) {
  Packer out;
  out.number(static_cast<uint8_t>(column.type()));
  out.number<uint16_t>(count);
  pack_nulls(out, column, first, count);
  switch (column.type()) {
    case ColumnType::integer:
    case ColumnType::datetime:
      pack_words(out, column.integers().subspan(first, count));
      break;
    case ColumnType::real:
      pack_words(out, column.reals().subspan(first, count));
      break;
    case ColumnType::boolean:
      for (const int64_t flag : column.integers().subspan(first, count)) out.number<uint8_t>(flag);
      break;
    case ColumnType::string:
      for (const std::string& text : column.strings().subspan(first, count)) out.text(text);
      break;
    case ColumnType::category:
      pack_categories(out, column.strings().subspan(first, count));
      break;
  }
  return std::move(out).seal(std::move(key));
}

void Chunk::reserve(Column& column, size_t rows) {
  if (holds_strings(column.type())) {
    column.strings_.reserve(rows);
  } else if (column.type() == ColumnType::real) {
    column.reals_.reserve(rows);
  } else {
    column.integers_.reserve(rows);
  }
}

Chunk::Chunk(std::string_view key, Value part, ColumnType type, size_t rows)
    : part_(std::move(part)) {
  Unpacker in(key, part_);
  in.require(in.number<uint8_t>() == static_cast<uint8_t>(type));
  in.require(in.number<uint16_t>() == rows);
  if (in.number<uint8_t>() != 0) nulls_ = in.raw((rows + 7) / 8);
  if (type == ColumnType::category) {
    unpack_categories(in, rows);
  } else if (type == ColumnType::string) {
    strings_.resize(rows);
    for (std::string_view& text : strings_) text = in.text();
  } else if (type == ColumnType::boolean) {
    numbers_ = in.raw(rows);
    in.require(std::ranges::all_of(numbers_, [](char flag) { return flag == 0 || flag == 1; }));
  } else {
    numbers_ = in.raw(rows * word);
  }
  for (size_t i = 0; type == ColumnType::datetime && i < rows; ++i) {
    in.require(is_instant(static_cast<int64_t>(load<uint64_t>(numbers_.substr(i * word)))));
  }
  in.finish();
}

void Chunk::unpack_categories(Unpacker& in, size_t rows) {
  std::vector<std::string_view> distinct(in.number<uint16_t>());
  for (std::string_view& text : distinct) text = in.text();
  strings_.resize(rows);
  for (std::string_view& text : strings_) {
    const size_t code = in.number<uint16_t>();
    in.require(code < distinct.size());
    text = distinct[code];
  }
}

void Chunk::append_to(Column& column, size_t first, size_t count) const {
  for (size_t i = first; !nulls_.empty() && i < first + count; ++i) {
    const unsigned byte = static_cast<uint8_t>(nulls_[i / 8]);
    if (((byte >> (i % 8)) & 1U) != 0) column.mark_null(column.size() + i - first);
  }
  if (holds_strings(column.type())) {
    for (size_t i = first; i < first + count; ++i) column.strings_.emplace_back(strings_[i]);
  } else if (column.type() == ColumnType::boolean) {
    for (const char flag : numbers_.substr(first, count)) column.integers_.push_back(flag);
  } else if (column.type() == ColumnType::real) {
    append_words(column.reals_, numbers_.substr(first * word, count * word));
  } else {
    append_words(column.integers_, numbers_.substr(first * word, count * word));
  }
}

}  // namespace tenure::tables
