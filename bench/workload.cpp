#include "workload.h"

#include <absl/strings/str_cat.h>

#include <random>

namespace tenure::bench {

Workload::Workload(size_t key_count) {
  constexpr size_t draws_per_key = 4;
  constexpr size_t least_draws = 100'000;
  constexpr size_t distinct_values = 1021;
  std::mt19937_64 random(key_count);
  for (size_t i = 0; i < least_draws + (draws_per_key * key_count); ++i) {
    keys_ += key(random() % key_count);
  }
  values_.resize(distinct_values * value_size);
  for (char& byte : values_) byte = static_cast<char>(random());
}

std::string Workload::key(size_t number) {
  return absl::StrCat("key:", absl::Dec(number, absl::kZeroPad12));
}

}  // namespace tenure::bench
