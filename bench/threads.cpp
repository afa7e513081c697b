// Threads that work on different objects of one namespace on `memory:`. Each has one object, or
// goes round 1,000. "apart" gives each thread a store of its own, which shows what the machine
// allows.

#include <absl/strings/str_cat.h>
#include <tenure/tenure.h>

#include <latch>
#include <thread>

#include "targets.h"
#include "workload.h"

namespace tenure::bench {
namespace {

constexpr std::chrono::milliseconds duration{200};

// One thread's objects, and its call on the one of that number.
using Work = std::function<void(size_t)>;
using Prepare = Work (*)(const Namespace&, const std::vector<std::string>& names);

Work gets(const Namespace& ns, const std::vector<std::string>& names) {
  for (const std::string& name : names) ns.set(name, std::string(Workload::value_size, 'v'));
  return [ns, names](size_t i) { ns.get(names[i]); };
}

Work sets(const Namespace& ns, const std::vector<std::string>& names) {
  return [ns, names, workload = Workload(1)](size_t i) mutable {
    ns.set(names[i], workload.next_value());
  };
}

// Each call takes a name that was never used.
Work creations(const Namespace& ns, const std::vector<std::string>& names) {
  return
      [ns, names, made = 0](size_t i) mutable { ns.set(absl::StrCat(names[i], ":", ++made), 1); };
}

Work increments(const Namespace& ns, const std::vector<std::string>& names) {
  return [ns, names](size_t i) { ns.increment(names[i]); };
}

// To a dict inside a sliding tree.
Work handle_writes(const Namespace& ns, const std::vector<std::string>& names) {
  std::vector<Dict> dicts;
  for (const std::string& name : names) {
    ns.set(name, Map{{"state", Map{}}}, Policy::sliding(std::chrono::hours(1)));
    dicts.push_back(ns.dict(name).dict("state"));
  }
  return [dicts, workload = Workload(1)](size_t i) mutable {
    dicts[i].set("last", workload.next_value());
  };
}

struct Layout {
  const char* name;
  size_t threads;
  size_t stores;
};

// Returns the calls made in a second.
double rate_of(const Work& work, size_t objects) {
  constexpr size_t calls_between_looks = 1000;
  const auto start = std::chrono::steady_clock::now();
  for (size_t calls = 0, next = 0;;) {
    for (size_t i = 0; i < calls_between_looks; ++i, ++calls) {
      work(next);
      if (++next == objects) next = 0;
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (taken >= duration) return static_cast<double>(calls) / taken.count();
  }
}

// Reports the time for one call, of all the threads together.
void time_calls(benchmark::State& state, Prepare prepare, size_t objects, Layout layout) {
  std::vector<Namespace> spaces;
  spaces.reserve(layout.stores);
  for (size_t i = 0; i < layout.stores; ++i) {
    spaces.push_back(Domain::open("memory:", "bench").ensure_namespace("shared"));
  }
  for ([[maybe_unused]] auto iteration : state) {
    std::atomic<double> rate = 0;
    std::latch prepared(static_cast<ptrdiff_t>(layout.threads));
    std::vector<std::jthread> threads;
    threads.reserve(layout.threads);
    for (size_t thread = 0; thread < layout.threads; ++thread) {
      threads.emplace_back([&, thread] {
        std::vector<std::string> names(objects);
        for (size_t i = 0; i < objects; ++i) names[i] = Workload::key((thread * objects) + i);
        const Work work = prepare(spaces[thread % layout.stores], names);
        prepared.arrive_and_wait();
        rate += rate_of(work, objects);
      });
    }
    threads.clear();
    state.SetIterationTime(1 / rate);
  }
}

void register_runs(const char* call, Prepare prepare, size_t objects) {
  const auto add = [&](Layout layout) {
    std::string name = absl::StrCat("threads/", call, "/", objects, "/", layout.name);
    benchmark::RegisterBenchmark(name.c_str(), time_calls, prepare, objects, layout)
        ->Iterations(1)
        ->UseManualTime();
    return name;
  };
  const std::string one = add({"one", 1, 1});
  const Target scales(add({"two", 2, 1}), 1.7, one);
  add({"apart", 2, 2});
}

[[maybe_unused]] const bool registered = [] {
  for (const size_t objects : {1, 1000}) {
    register_runs("get", gets, objects);
    register_runs("set", sets, objects);
    register_runs("increment", increments, objects);
    register_runs("handle", handle_writes, objects);
  }
  register_runs("create", creations, 1);
  return true;
}();

}  // namespace
}  // namespace tenure::bench
