// Comparing two values of a large container misses the cache for each. So values that are all
// strings or all integers are sorted by eight bytes that stand for them, and only ties look
// further.

#include "sorting.h"

#include <algorithm>
#include <tuple>

namespace tenure::engine {
namespace {

using ValueAt = absl::FunctionRef<const Value&(size_t)>;

// Of two values, the one with the smaller digest comes first.
struct Ranked {
  uint64_t digest;
  size_t index;
};

uint64_t bytes_from(std::string_view text, size_t start) {
  uint64_t bytes = 0;
  for (size_t i = start; i < start + sizeof bytes; ++i) {
    bytes = bytes << 8U | (i < text.size() ? static_cast<unsigned char>(text[i]) : 0U);
  }
  return bytes;
}

void digest_strings(std::vector<Ranked>& all, ValueAt value_at) {
  std::string_view common = value_at(0).as<std::string>();
  for (size_t i = 1; i < all.size() && !common.empty(); ++i) {
    const auto& text = value_at(i).as<std::string>();
    common = {common.begin(), std::ranges::mismatch(common, text).in1};
  }
  for (Ranked& one : all)
    one.digest = bytes_from(value_at(one.index).as<std::string>(), common.size());
}

void digest_integers(std::vector<Ranked>& all, ValueAt value_at) {
  constexpr uint64_t sign = uint64_t{1} << 63U;
  for (Ranked& one : all)
    one.digest = static_cast<uint64_t>(value_at(one.index).as<int64_t>()) ^ sign;
}

}  // namespace

std::vector<size_t> sorted_order(size_t count, ValueAt value_at) {
  if (count == 0) return {};
  std::vector<Ranked> all(count);
  Type shared = value_at(0).type();
  for (size_t i = 0; i < count; ++i) {
    all[i].index = i;
    if (value_at(i).type() != shared) shared = Type::null;
  }
  if (shared == Type::string) digest_strings(all, value_at);
  if (shared == Type::integer) digest_integers(all, value_at);
  std::ranges::sort(all, [&](const Ranked& left, const Ranked& right) {
    if (left.digest != right.digest) return left.digest < right.digest;
    return std::tie(value_at(left.index), left.index) <
           std::tie(value_at(right.index), right.index);
  });
  std::vector<size_t> order(count);
  std::ranges::transform(all, order.begin(), &Ranked::index);
  return order;
}

}  // namespace tenure::engine
