#pragma once

// Tells whether two readings of a namespace differ by anything but expiry, in bounded memory.
//
// Each fact that is read is hashed. The first reading adds the hashes, and the second takes them
// away, in whatever order. There is a sum for each span of deadlines, since expiry explains a
// remainder only in a span that has begun. Spans widen with their distance from the start, so there
// are a few thousand at most, and none is longer than 1% of that distance.

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string_view>

namespace tenure::engine::lines {

enum class Reading : uint8_t { first, second };

class Comparison {
 public:
  // Times are in milliseconds since the epoch.
  explicit Comparison(int64_t start) : start_(start) {}

  // A fact that holds until `deadline`, or for good if that is negative.
  void note(Reading reading, int64_t deadline, std::initializer_list<std::string_view> fact);

  // A time, no earlier than `now`, such that the readings agree on all that expires after it. None
  // if they differ on something that has not expired.
  std::optional<int64_t> agreed_after(int64_t now) const;

 private:
  int64_t start_;
  std::map<uint64_t, uint64_t> sums_;  // By how long after the start their span begins.
};

// The earlier of two deadlines, of which a negative one is none.
inline int64_t earlier(int64_t one, int64_t other) {
  return one < 0 || (other >= 0 && other < one) ? other : one;
}

}  // namespace tenure::engine::lines
