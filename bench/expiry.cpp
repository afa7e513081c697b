// How soon `memory:` and Valkey free what has expired, and how long reads wait while they do so or
// while their tables grow.

#include <algorithm>
#include <future>
#include <thread>

#include "contender.h"
#include "targets.h"
#include "workload.h"

namespace tenure::bench {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;
using Milliseconds = std::chrono::duration<double, std::milli>;
using Steady = std::chrono::steady_clock;

constexpr size_t many = 1'000'000;
// The keys that are read. They are set first, and outlast the run.
constexpr size_t lasting = 1000;

// Reads about every 0.1 ms until `is_over`, which is asked every 2 ms. A slow read also counts for
// each read that it kept from being made, or a long stall would be one sample among thousands.
void read_until(benchmark::State& state, Contender& store, const std::function<bool()>& is_over) {
  constexpr auto interval = 100us;
  constexpr int reads_between_questions = 20;
  Workload workload(lasting);
  std::vector<Milliseconds> waits;
  const auto start = Steady::now();
  do {
    for (int i = 0; i < reads_between_questions; ++i) {
      const auto before = Steady::now();
      store.read(workload.next_key());
      for (auto wait = Steady::now() - before; wait > 0s; wait -= interval)
        waits.emplace_back(wait);
      std::this_thread::sleep_until(before + interval);
    }
    if (Steady::now() - start > 30s) throw std::runtime_error("it did not end in 30 s");
  } while (!is_over());
  state.SetIterationTime(Seconds(Steady::now() - start).count());
  std::ranges::sort(waits);
  state.counters["p999_ms"] = waits[waits.size() * 999 / 1000].count();
  state.counters["worst_ms"] = waits.back().count();
}

// Returns at the deadline that it gave the keys.
void fill_and_await(Contender& store, size_t first, size_t count, Millis time_to_fill) {
  const TimePoint deadline = from_now(time_to_fill);
  store.fill(first, count, deadline);
  if (from_now(0ms) >= deadline) throw std::runtime_error("the keys expired while being set");
  std::this_thread::sleep_until(deadline);
}

void all_at_once(benchmark::State& state, Contender& store) {
  fill_and_await(store, lasting, many, 4s);
  read_until(state, store, [&] { return store.has_freed_the_rest(); });
}

void growth(benchmark::State& state, Contender& store) {
  auto filled = std::async(std::launch::async, [&] { store.fill(lasting, many, from_now(1h)); });
  read_until(state, store, [&] { return filled.wait_for(0s) == std::future_status::ready; });
  filled.get();
}

// UNLINK is Valkey's best way: it frees the value on another thread.
template <Op Add>
void collection(benchmark::State& state, Contender& store) {
  store.run_each(0, many, [](Batch& batch, size_t number) {
    if (Add == Op::rpush) {
      batch.add(Add, "large", Workload::key(number));
    } else {
      batch.add(Add, "large", Workload::scattered(number, many), Workload::key(number));
    }
  });
  auto unlinked = std::async(std::launch::async, [&] {
    store.run_each(0, 1, [](Batch& batch, size_t /*number*/) { batch.add(Op::unlink, "large"); });
  });
  read_until(state, store, [&] { return store.has_freed_the_rest(); });
  unlinked.get();
}

// It gives up after three seconds, and says what share of the due keys is left.
void few_among_many(benchmark::State& state, Contender& store) {
  constexpr size_t due = 50'000;
  store.fill(lasting, many, from_now(1h));
  store.note_what_lasts();
  fill_and_await(store, lasting + many, due, 500ms);
  const auto start = Steady::now();
  while (!store.has_freed_the_rest() && Steady::now() - start < 3s) {
    std::this_thread::sleep_for(1ms);
  }
  const Milliseconds waited = Steady::now() - start;
  state.SetIterationTime(Seconds(waited).count());
  state.counters["waited_ms"] = waited.count();
  state.counters["percent_held"] =
      100.0 * static_cast<double>(store.keys_held() - lasting - many) / due;
}

using Scenario = void (*)(benchmark::State&, Contender&);

void play(benchmark::State& state, Scenario scenario, Contender& store) {
  store.fill(0, lasting, from_now(1h));
  store.note_what_lasts();
  try {
    for ([[maybe_unused]] auto iteration : state) scenario(state, store);
  } catch (const std::runtime_error& error) {
    state.SkipWithError(error.what());
  }
}

void in_tenure(benchmark::State& state, Scenario scenario) {
  play(state, scenario, *Contender::embedded(Store::open("memory:")));
}

void in_valkey(benchmark::State& state, Scenario scenario) {
  LaunchedServer server("valkey");
  if (server.runs_or_skips(state)) play(state, scenario, *Contender::client_of(server));
}

void add(const std::string& name, Scenario scenario) {
  for (const auto& [side, function] : {std::pair{"/tenure", &in_tenure}, {"/valkey", &in_valkey}}) {
    benchmark::RegisterBenchmark((name + side).c_str(), function, scenario)
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
  }
}

void add_with_read_targets(const std::string& name, Scenario scenario) {
  add(name, scenario);
  const Ceiling nearly_all(name + "/tenure#p999_ms", 1);
  const Target worst(name + "/tenure#worst_ms", 5, name + "/valkey#worst_ms");
}

[[maybe_unused]] const bool registered = [] {
  add_with_read_targets("expiry/all_at_once", all_at_once);
  add_with_read_targets("expiry/growth", growth);
  add_with_read_targets("expiry/large_hash", collection<Op::hset>);
  add_with_read_targets("expiry/large_list", collection<Op::rpush>);
  add_with_read_targets("expiry/large_sorted_set", collection<Op::zadd>);
  add("expiry/few_among_many", few_among_many);
  return true;
}();

const Target frees_sooner("expiry/all_at_once/tenure", 4, "expiry/all_at_once/valkey");
const Ceiling finds_the_few("expiry/few_among_many/tenure#waited_ms", 250);

}  // namespace
}  // namespace tenure::bench
