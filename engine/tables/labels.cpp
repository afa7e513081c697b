#include "labels.h"

#include "chunk.h"

#include <bit>
#include <cmath>

namespace tenure::tables {
namespace {

constexpr char key_start = 1;
// In bytes. It bounds the size of a page.
constexpr size_t longest_key = 1024;
constexpr uint64_t sign_bit = uint64_t{1} << 63U;

void append_big_endian(std::string& key, uint64_t number) {
  for (int shift = 56; shift >= 0; shift -= 8) key += static_cast<char>(number >> shift);
}

void append_label(std::string& key, const Column& level, size_t position) {
  const bool is_real = level.type() == ColumnType::real;
  if (level.is_null(position) || (is_real && std::isnan(level.reals()[position]))) {
    throw InvalidArgument("a label of " + shown(level.name()) + " is null or NaN");
  }
  if (holds_strings(level.type())) {
    for (const char byte : level.strings()[position]) {
      key += byte;
      if (byte == '\0') key += '\xff';
    }
    key.append({'\0', '\1'});
  } else if (is_real) {
    const auto bits = std::bit_cast<uint64_t>(level.reals()[position] + 0.0);  // -0.0 becomes 0.0.
    append_big_endian(key, (bits & sign_bit) != 0 ? ~bits : bits | sign_bit);
  } else {
    append_big_endian(key, static_cast<uint64_t>(level.integers()[position]) ^ sign_bit);
  }
}

}  // namespace

std::string key_of(std::span<const Column* const> levels, size_t position, uint64_t row) {
  std::string key(1, key_start);
  for (const Column* level : levels) append_label(key, *level, position);
  append_big_endian(key, row);
  if (key.size() > longest_key) {
    throw LimitExceeded("the labels of row " + std::to_string(position) +
                        " are too long: a row's take at most about 1,000 bytes");
  }
  return key;
}

uint64_t row_of(std::string_view key) {
  uint64_t row = 0;
  for (const char byte : key.substr(key.size() - sizeof(row))) {
    row = (row << 8U) | static_cast<uint8_t>(byte);
  }
  return row;
}

KeyRange keys_under(std::span<const Field> levels, const Value& label) {
  const Tuple labels =
      label.type() == Type::tuple ? label.as<Tuple>() : Tuple(std::vector<Value>(1, label));
  if (labels.size() > levels.size()) {
    throw InvalidArgument("the label has " + std::to_string(labels.size()) +
                          " levels, and the index only " + std::to_string(levels.size()));
  }
  std::string low(1, key_start);
  for (size_t i = 0; i < labels.size(); ++i) {
    Column level(levels[i].name, levels[i].type);
    level.push_back(labels[i]);
    append_label(low, level, 0);
  }
  std::string high = low.substr(0, low.find_last_not_of('\xff') + 1);
  high.back() = static_cast<char>(static_cast<uint8_t>(high.back()) + 1);
  return {std::move(low), std::move(high)};
}

}  // namespace tenure::tables
