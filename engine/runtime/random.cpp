#include "runtime/random.h"

#include "runtime/process.h"

#include <array>
#include <random>
#include <string_view>

namespace tenure::engine {

uint64_t random_bits() {
  thread_local std::mt19937_64 generator;
  thread_local uint64_t seeded_in = 0;
  if (seeded_in != process_epoch()) {
    std::random_device entropy;
    std::seed_seq seed{entropy(), entropy(), entropy(), entropy(), entropy(), entropy()};
    generator.seed(seed);
    seeded_in = process_epoch();
  }
  return generator();
}

void append_token(std::string& text) {
  constexpr std::string_view alphabet =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";
  std::array<char, token_length> token;
  uint64_t bits = random_bits();
  for (char& letter : token) {
    letter = alphabet[bits % alphabet.size()];
    bits /= alphabet.size();
  }
  text.append(token.data(), token.size());
}

}  // namespace tenure::engine
