#pragma once

// Labels as bytes that sort as the labels do, and in which fewer levels are a prefix of more.
//
//   Key: 01 | each level | row (8, big-endian)
//   A number is 8 bytes, big-endian, with its bits turned so that it sorts as unsigned.
//   A string has each 00 written as 00 FF, and ends with 00 01.

#include "version.h"

namespace tenure::tables {

// Sorts after every key.
inline constexpr std::string_view past_all_keys = "\x02";

// The key of the labels at `position`, which become the table's `row`. Throws InvalidArgument or
// LimitExceeded for what cannot be a label.
std::string key_of(std::span<const Column* const> levels, size_t position, uint64_t row);
uint64_t row_of(std::string_view key);

// The keys from `low` up to but not including `high`.
struct KeyRange {
  std::string low;
  std::string high;
};

// The keys that start with a label or a Tuple of them.
KeyRange keys_under(std::span<const Field> levels, const Value& label);

}  // namespace tenure::tables
