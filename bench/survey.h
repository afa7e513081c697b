#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace tenure::bench {

inline double micros_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

// The median of the microseconds that `call` takes, over about `span` but at least three rounds. A
// round is as many calls as make reading the clock negligible.
inline double median_micros(const std::function<void()>& call,
                            std::chrono::milliseconds span = std::chrono::milliseconds(20)) {
  using Clock = std::chrono::steady_clock;
  constexpr double least_round_micros = 50;
  std::vector<double> rounds;
  const Clock::time_point end = Clock::now() + span;
  for (int calls = 1; rounds.size() < 3 || Clock::now() < end;) {
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < calls; ++i) call();
    const double micros = micros_since(start);
    if (micros < least_round_micros) {
      calls *= 2;
    } else {
      rounds.push_back(micros / calls);
    }
  }
  std::ranges::sort(rounds);
  return rounds[rounds.size() / 2];
}

// Registers a benchmark that runs once, and gives its results as counters.
inline void add_survey(const std::string& name,
                       std::function<void(benchmark::UserCounters&)> survey) {
  benchmark::RegisterBenchmark(name.c_str(), [survey = std::move(survey)](benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) survey(state.counters);
  })->Iterations(1);
}

}  // namespace tenure::bench
