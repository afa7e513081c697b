#include "copy/lines/comparison.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <limits>

namespace tenure::engine::lines {
namespace {

constexpr int significant_bits = 8;
constexpr uint64_t never = std::numeric_limits<uint64_t>::max();

// The low bits in which the distances of one span differ.
uint64_t within_span(uint64_t distance) {
  return std::bit_ceil((distance >> significant_bits) + 1) - 1;
}

}  // namespace

void Comparison::note(Reading reading, int64_t deadline,
                      std::initializer_list<std::string_view> fact) {
  auto hash = static_cast<uint64_t>(deadline);
  for (const std::string_view part : fact) {
    hash = XXH3_64bits_withSeed(part.data(), part.size(), hash);
  }
  const auto distance = static_cast<uint64_t>(std::max(deadline, start_) - start_);
  uint64_t& sum = sums_[deadline < 0 ? never : distance & ~within_span(distance)];
  sum = reading == Reading::first ? sum + hash : sum - hash;
}

std::optional<int64_t> Comparison::agreed_after(int64_t now) const {
  int64_t time = now;
  for (const auto& [span, sum] : sums_) {
    if (sum == 0) continue;
    if (span == never || start_ + static_cast<int64_t>(span) > now) return std::nullopt;
    time = std::max(time, start_ + static_cast<int64_t>(span | within_span(span)));
  }
  return time;
}

}  // namespace tenure::engine::lines
