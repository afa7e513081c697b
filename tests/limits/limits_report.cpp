// Measures refusals and the largest jobs, and fails if a refusal takes over a second or a job's
// cost for each unit grows with its size. Times are CPU time, Redis's included for a job.
//
//   limits_report [PERCENT [WORD...]]
//
// runs the jobs at PERCENT of their full size, and only the rows whose label has all the words.

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "limits/refusals.h"
#include "limits/stack_use.h"
#include "support/process.h"
#include "support/process_usage.h"
#include "support/redis_server.h"
#include "support/temp_dir.h"

namespace tenure::test {
namespace {

// A job runs at its size, and at that divided by this.
constexpr size_t size_ratio = 8;
// Caches and n log n sorting explain this much. A quadratic job gives size_ratio.
constexpr double most_growth = 3;

// An empty store.
struct Place {
  explicit Place(const std::string& backend) : url(backend + ":") {
    if (backend == "rocksdb") url += directory / "data";
    if (backend == "redis") url = redis.emplace().url();
  }

  double seconds() const {
    if (!redis) return cpu_seconds();
    return cpu_seconds() + std::stod(redis->info("used_cpu_user")) +
           std::stod(redis->info("used_cpu_sys"));
  }

  Domain domain() const { return Domain::open(url, "limits"); }
  Namespace ns() const { return domain().ensure_namespace("main"); }

  TempDir directory;
  std::optional<RedisServer> redis;
  std::string url;
};

void require(bool condition) {
  if (!condition) throw std::runtime_error("a wrong result");
}

Array rows(size_t count) { return Array(std::vector<Value>(count, Map{{"id", 1}})); }

void round_trip(const Place& place, const Value& value) {
  const Namespace ns = place.ns();
  ns.set("x", value);
  require(ns["x"].snapshot() == value);
}

void use_store_keys(const Place& place, size_t count) {
  auto store = Store::open(place.url);
  for (size_t i = 0; i < count; ++i) store->set("key:" + std::to_string(i), "value");
  if (place.url.starts_with("rocksdb:")) {
    store.reset();
    store = Store::open(place.url);
  }
  require(store->stats().keys == count && store->get("key:0") == "value");
}

void use_objects(const Place& place, size_t count) {
  const Domain domain = place.domain();
  const Namespace ns = domain.ensure_namespace("main");
  for (size_t i = 0; i < count; ++i) ns.set(std::to_string(i), i);
  size_t seen = 0;
  for (const auto& entry : ns) seen += entry.second.is_scalar() ? 1 : 0;
  require(seen == count && ns.size() == count && domain.run_gc() == 0);
  ns.clear();
  require(ns.size() == 0);
}

struct Job {
  std::string name;
  size_t units;
  void (*run)(const Place&, size_t);
  bool embedded_only = false;
};

std::vector<Job> jobs() {
  return {
      {"scalar: set, get", most_in_a_scalar,
       [](const Place& at, size_t n) { round_trip(at, std::string(n, 's')); }},
      {"list: set, snapshot", most_in_a_tree,
       [](const Place& at, size_t n) { round_trip(at, counting_list(n)); }},
      {"dict: set, snapshot", most_in_a_tree,
       [](const Place& at, size_t n) { round_trip(at, counting_dict(n)); }},
      {"rows: set, snapshot", most_in_a_write,
       [](const Place& at, size_t n) { round_trip(at, rows(n)); }},
      {"extend, sort", most_in_a_write,
       [](const Place& at, size_t n) {
         const List list = at.ns().get_or_create("x", Array{}).as<List>();
         require(list.extend(counting_list(n)) == n);
         list.sort();
       }},
      {"set_many", most_in_a_write,
       [](const Place& at, size_t n) {
         std::vector<Namespace::Entry> entries;
         entries.reserve(n);
         for (size_t i = 0; i < n; ++i) entries.emplace_back(std::to_string(i), i);
         at.ns().set_many(entries);
       }},
      {"subtree: push, erase", most_in_a_write / 2 - 1,
       [](const Place& at, size_t n) {
         const List list = at.ns().get_or_create("x", Array{}).as<List>();
         list.push_back(rows(n));
         list.erase(0);
         require(list.empty());
       }},
      {"keys: set, reopen", 10'000'000, use_store_keys, true},
      {"objects: set, iterate, size, GC, clear", 1'000'000, use_objects},
  };
}

struct Cost {
  std::string fault;
  double nanoseconds = 0;  // For each unit, as are the bytes.
  double bytes = 0;        // At the peak, with the input and an embedded store.
};

Cost cost_of(const Job& job, const std::string& backend, size_t units) {
  const Place place(backend);
  const ProcessResult result = Process([&] {
                                 const size_t memory = process_status("VmRSS");
                                 const double start = place.seconds();
                                 job.run(place, units);
                                 const size_t peak = process_status("VmHWM");
                                 std::printf("%f %zu", place.seconds() - start, peak - memory);
                                 return 0;
                               }).wait();
  if (result.status != 0) return {"status " + std::to_string(result.status) + ": " + result.err};
  double seconds = 0;
  double bytes = 0;
  std::istringstream(result.out) >> seconds >> bytes;
  return {"", 1e9 * seconds / static_cast<double>(units), bytes / static_cast<double>(units)};
}

class Report {
 public:
  Report(size_t percent, std::vector<std::string> words)
      : percent_(percent), words_(std::move(words)) {}

  bool run() {
    for (const CommandRefusal& refusal : command_refusals()) {
      add_refusal("command refuses " + refusal.name, [&] { return try_capped(refusal); });
    }
    for (const std::string backend : {"memory", "rocksdb", "redis"}) {
      for (const std::vector<Refusal>& refusals : {quick_refusals(), full_size_refusals()}) {
        for (const Refusal& refusal : refusals) {
          add_refusal(backend + " refuses " + refusal.name,
                      [&] { return try_capped(refusal, Place(backend).url); });
        }
      }
      for (const Job& job : jobs()) {
        if (backend != "redis" || !job.embedded_only) add_job(job, backend);
      }
    }
    if (start_row("stack for 512 levels")) {
      const size_t kib = stack_for_deepest_value(Place("memory").ns()) / 1024;
      std::printf("%zu KiB", kib);
      end_row(kib > 1024 ? "over 1 MiB" : "");
    }
    return passed_;
  }

 private:
  bool start_row(const std::string& label) const {
    const auto is_in_label = [&](const std::string& word) {
      return label.find(word) != label.npos;
    };
    if (!std::ranges::all_of(words_, is_in_label)) return false;
    std::printf("%-60s", label.c_str());
    return true;
  }

  void end_row(const std::string& fault) {
    std::printf("%s%s\n", fault.empty() ? "" : "  FAILED: ", fault.c_str());
    std::fflush(stdout);
    passed_ = passed_ && fault.empty();
  }

  void add_refusal(const std::string& label, const std::function<Outcome()>& attempt) {
    if (!start_row(label)) return;
    const Outcome outcome = attempt();
    std::printf("%.3f s, %zu texts read", outcome.cpu_seconds, outcome.texts_read);
    end_row(outcome.fault + (outcome.cpu_seconds > 1 ? " over a second" : ""));
  }

  void add_job(const Job& job, const std::string& backend) {
    if (!start_row(backend + " job " + job.name)) return;
    const size_t units = job.units * percent_ / 100;
    const Cost small = cost_of(job, backend, units / size_ratio);
    const Cost large = cost_of(job, backend, units);
    std::printf("%zu: %.1f ns, %.1f B each;  %zu: %.1f ns, %.1f B each", units / size_ratio,
                small.nanoseconds, small.bytes, units, large.nanoseconds, large.bytes);
    const bool grows = large.nanoseconds > most_growth * small.nanoseconds ||
                       large.bytes > most_growth * small.bytes;
    end_row(small.fault + large.fault + (grows ? " the cost grows" : ""));
  }

  size_t percent_;
  std::vector<std::string> words_;
  bool passed_ = true;
};

}  // namespace
}  // namespace tenure::test

int main(int argc, char** argv) {
  const size_t percent = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 100;
  if (percent < 1 || percent > 100) {
    std::fputs("usage: limits_report [PERCENT [WORD...]]\n", stderr);
    return 2;
  }
  try {
    return tenure::test::Report(percent, {argv + std::min(argc, 2), argv + argc}).run() ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
