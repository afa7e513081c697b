#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "site.h"

namespace tenure::bench {

inline double micros_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

inline double median_of(std::vector<double> figures) {
  std::ranges::sort(figures);
  return figures[figures.size() / 2];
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
  return median_of(std::move(rounds));
}

using Survey = void (*)(const Site&, size_t size, benchmark::UserCounters&);

// Registers "survey/TOPIC/BACKEND/SIZE", which runs once and gives its results as counters.
inline void add_survey(const std::string& topic, const std::string& backend, size_t size,
                       Survey survey) {
  const std::string name = "survey/" + topic + "/" + backend + "/" + std::to_string(size);
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    if (!Site::exists_or_skips(backend, state)) return;
    for ([[maybe_unused]] auto iteration : state) survey(Site(backend), size, state.counters);
  })->Iterations(1);
}

}  // namespace tenure::bench
