#pragma once

#include <cstdint>
#include <string>

namespace tenure::engine {

// From a generator that each thread seeds for itself, and seeds again after a fork.
uint64_t random_bits();

// Appends 64 random bits as `token_length` characters that are safe in keys, patterns and URIs.
inline constexpr size_t token_length = 11;
void append_token(std::string& text);

inline std::string random_token() {
  std::string token;
  append_token(token);
  return token;
}

}  // namespace tenure::engine
