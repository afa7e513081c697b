// Steady, short-lived work on the real clock, with the default background threads. It lasts for
// TENURE_SOAK_SECONDS. Give each backend a process of its own, since memory is the process's.

#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <iostream>
#include <set>

#include "gauge.h"
#include "soak_work.h"
#include "support/backend.h"
#include "support/process_usage.h"
#include "support/redis_server.h"
#include "support/setting.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;
namespace fs = std::filesystem;

constexpr int visits_in_a_second = 40;
constexpr int visits_in_a_reading = 5;
// A shorter run is still warming up when it ends, so only what it leaves behind is judged.
constexpr int seconds_to_level_off = 600;
constexpr double kib = 1024;

double status_kib(const char* field) { return static_cast<double>(process_status(field)) / kib; }

double open_descriptors() {
  return static_cast<double>(std::distance(fs::directory_iterator("/proc/self/fd"), {}));
}

double heap_kib() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / kib;
}

double microseconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return (static_cast<double>(now.tv_sec) * 1e6) + (static_cast<double>(now.tv_nsec) / 1e3);
}

// What one thing took, on the wall and of its thread's processor time, in microseconds.
struct Took {
  double wall = 0;
  double processor = 0;
};

Took time_of(const std::function<void()>& work) {
  const Took start{microseconds_on(CLOCK_MONOTONIC), microseconds_on(CLOCK_THREAD_CPUTIME_ID)};
  work();
  return {microseconds_on(CLOCK_MONOTONIC) - start.wall,
          microseconds_on(CLOCK_THREAD_CPUTIME_ID) - start.processor};
}

// Counts a directory's folds and compactions by the files that come and go.
class FileChanges {
 public:
  void look(const fs::path& directory) {
    folds += replace(segments_, directory, ".journal");
    compactions += std::min(1, replace(tables_, directory / "rows", ".sst"));
  }

  int folds = 0;
  int compactions = 0;

 private:
  // Returns how many of the `known` files have gone.
  static int replace(std::set<fs::path>& known, const fs::path& directory, const char* extension) {
    std::set<fs::path> present;
    for (const fs::path& file : fs::directory_iterator(directory)) {
      if (file.extension() == extension) present.insert(file);
    }
    known.swap(present);
    return static_cast<int>(std::ranges::count_if(
        present, [&](const fs::path& earlier) { return !known.contains(earlier); }));
  }

  std::set<fs::path> segments_;
  std::set<fs::path> tables_;
};

class Soak : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    std::string url = on_disk() ? "rocksdb:" + directory.path().string() : "memory:";
    if (GetParam() == "redis") {
      TENURE_REQUIRE_REDIS();
      url = redis.emplace().url();
    }
    store = Store::open(
        url, {.on_background_error = [](const Error& error) { ADD_FAILURE() << error.what(); }});
  }

  static bool on_disk() { return GetParam() == "rocksdb"; }

  // A directory's files and mapped journal rise and fall, so their peaks count as well.
  std::vector<Gauge> make_gauges(const Took& visit) const {
    const auto keys = [this] { return static_cast<double>(store->stats().keys); };
    const auto resident = [] { return status_kib("VmRSS"); };
    const auto wall = [&visit] { return visit.wall; };
    const auto processor = [&visit] { return visit.processor; };
    std::vector<Gauge> gauges{
        {"peak RSS KiB", resident, 0.95, 1.15},
        {"anon KiB", [] { return status_kib("RssAnon"); }, 0.5, 1.1},
        {"heap KiB", heap_kib, 0.5, 1.05},
        {"files", open_descriptors, 0.5, 1, 2},
        {"threads", [] { return static_cast<double>(process_status("Threads")); }},
        {"live keys", keys, 0.5, 1.1},
        {"p50 CPU us", processor, 0.5, 1.3},
        {"p99 CPU us", processor, 0.99, 2},
        // On a shared machine these are mostly the time that others had the processor.
        {"p50 wall us", wall, 0.5, 3},
        {"p99 wall us", wall, 0.99, 3, 100'000},
    };
    const auto size = [this](std::optional<uint64_t> StoreStats::* field) {
      return
          [this, field] { return static_cast<double>((store->stats().*field).value_or(0)) / kib; };
    };
    if (redis) {
      const auto used = [this] { return std::stod(redis->info("used_memory")) / kib; };
      gauges.push_back({"Redis KiB", used, 0.5, 1.05});
    } else {
      gauges.push_back({"data KiB", size(&StoreStats::memory), 0.5, 1.05});
    }
    if (on_disk()) {
      gauges.push_back({"disk KiB", size(&StoreStats::disk), 0.5, 1.15});
      gauges.push_back({"peak disk KiB", size(&StoreStats::disk), 0.95, 1.15});
    }
    return gauges;
  }

  const int seconds = setting("TENURE_SOAK_SECONDS", 2);
  const bool levels_off = seconds >= seconds_to_level_off;
  TempDir directory;
  std::optional<RedisServer> redis;
  std::shared_ptr<Store> store;
};
TENURE_ON_BACKENDS(Soak, "memory", "rocksdb", "redis");

TEST_P(Soak, LevelsOffAndLeavesNothingBehind) {
  const Domain domain = Domain::open(store, "shop");
  const Namespace ns = domain.ensure_namespace("main");
  const std::vector<std::string> keys_at_first = keys_of(*store);
  SoakWork work(ns, levels_off ? 3s : 300ms);

  Took took;
  std::vector<Gauge> gauges = make_gauges(took);
  // The readings' memory is taken and touched now, or they would be what grows.
  for (Gauge& gauge : gauges) {
    gauge.readings.resize(1 + (seconds * visits_in_a_second / visits_in_a_reading));
    gauge.readings.clear();
  }
  FileChanges files;
  auto next = steady_clock::now();
  int visits = 0;
  // A loaded machine makes fewer visits in the same time.
  for (const auto end = next + std::chrono::seconds(seconds); next < end && !HasFailure();
       ++visits) {
    next = std::max(next + Millis(1s) / visits_in_a_second, steady_clock::now());
    std::this_thread::sleep_until(next);
    took = time_of([&] { work.visit(visits); });
    if (visits % visits_in_a_reading != 0) continue;
    for (Gauge& gauge : gauges) gauge.readings.push_back(gauge.read());
    if (on_disk()) files.look(directory.path());
  }

  EXPECT_TRUE(eventually([&] { return work.all_jobs_are_done(); }));
  work.close();
  // This count includes keys that have expired, so the background threads must remove them.
  EXPECT_TRUE(eventually([&] { return store->stats().keys == keys_at_first.size(); }));
  EXPECT_EQ(keys_of(*store), keys_at_first);
  EXPECT_EQ(domain.check(), std::vector<Problem>{});
  std::cout << visits << " visits, " << work.overtaken() << " overtaken by expiry, " << files.folds
            << " folds, " << files.compactions << " compactions\n";
  print_table(std::cout, gauges, std::max(1, seconds / 60));
  if (!levels_off) return;

  for (const Gauge& gauge : gauges) EXPECT_TRUE(gauge.is_level());
  EXPECT_LT(work.overtaken(), visits / 100);
  if (on_disk()) {
    EXPECT_GE(files.folds, 10);
    EXPECT_GE(files.compactions, 3);
  }
}

}  // namespace
}  // namespace tenure::test
