#pragma once

// The stored text of a scalar. Equal values have equal text, so a store can compare keys and set
// members as bytes. No scalar's text starts with "ref:".
//
//   -42                    an integer is bare, so that Redis can increment it
//   null:   bool:true   float:1.5   str:tea   bytes:RAW   decimal:19.90
//   date:2027-01-02   time:09:30:00   datetime:2027-01-02T09:30:00+01:00
//   tuple:5:str:a,1:7,     each field as LENGTH:TEXT,
//   colour:RAW             any other name is a custom type

#include <tenure/value.h>

#include <cstddef>
#include <string>
#include <string_view>

namespace tenure::engine {

// The most bytes after a scalar's type name.
inline constexpr size_t max_scalar_bytes = size_t{256} << 20;

// Throws LimitExceeded past max_scalar_bytes.
void check_scalar_size(size_t payload_bytes);

// Throws TypeError if the value is not a scalar, and LimitExceeded past max_scalar_bytes.
std::string encode_scalar(const Value& value);

// Throws Corruption for anything that encode_scalar does not write.
Value decode_scalar(std::string_view text);

}  // namespace tenure::engine
