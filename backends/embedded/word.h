#pragma once

#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <string_view>

namespace tenure::embedded {

// A number as eight big-endian bytes, so that unsigned numbers sort as their bytes do.
class Word {
 public:
  static constexpr size_t size = 8;

  template <class Number>
  explicit Word(Number number) {
    boost::endian::store_big_u64(bytes_.data(), std::bit_cast<uint64_t>(number));
  }

  template <class Number>
  static Number read(std::string_view bytes) {
    const uint64_t bits =
        boost::endian::load_big_u64(reinterpret_cast<const unsigned char*>(bytes.data()));
    return std::bit_cast<Number>(bits);
  }

  std::string_view text() const { return {reinterpret_cast<const char*>(bytes_.data()), size}; }

 private:
  std::array<unsigned char, size> bytes_{};
};

}  // namespace tenure::embedded
