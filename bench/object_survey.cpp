// Every feature of the object API on every backend, in a small scene and a large one: its time and
// its round trips. The features are listed in object_features.cpp.

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>

#include "object_scene.h"
#include "support/counting_store.h"
#include "survey.h"
#include "targets.h"

namespace tenure::bench {
namespace {

template <class Item, class Make>
std::vector<Item> generate(int64_t count, Make make) {
  std::vector<Item> items;
  items.reserve(static_cast<size_t>(count));
  for (int64_t i = 0; i < count; ++i) items.push_back(make(i));
  return items;
}

std::string key_at(int64_t number) { return Workload::key(static_cast<size_t>(number)); }

Map records_of(int64_t count, const Value& job) {
  Map records(generate<Dict::Item>(count, [&](int64_t i) { return Dict::Item(i, job); }));
  records.insert_or_assign("log", Map{{"lines", Array{}}});
  return records;
}

}  // namespace

ObjectScene::ObjectScene(const std::shared_ptr<Store>& store, int64_t elements)
    : size(elements),
      plain_list(Array(generate<Value>(size, key_at))),
      plain_dict(
          Map(generate<Dict::Item>(size, [](int64_t i) { return Dict::Item(key_at(i), i); }))),
      plain_set(ValueSet(generate<Value>(size, key_at))),
      plain_jobs(Array(std::vector<Value>(static_cast<size_t>(containers), job))),
      plain_records(records_of(containers, job)),
      json(to_json(plain_jobs)),
      domain(Domain::open(store, "survey")),
      scratch_domain(Domain::open(store, "scratch")) {
  ns.set("fans", Array(generate<Value>(containers, [&](int64_t) { return Array{popular}; })));
  for (int64_t i = 0; i < size / 100; ++i) ns.set(key_at(i), deep_job);
  constexpr int64_t names_at_once = 1000;
  for (int64_t start = 0; start < size; start += names_at_once) {
    crowd.set_many(generate<Namespace::Entry>(
        std::min(names_at_once, size - start),
        [&](int64_t i) { return Namespace::Entry(key_at(start + i), i); }));
  }
  for (int64_t i = 0; i < 10; ++i) quiet.set(key_at(i), i);
}

void ObjectScene::reclaim() const {
  while (scratch_domain.expire_step(1000).removed > 0) continue;
}

namespace {

// A scene with the server or directory that it is in.
class Stage {
 public:
  Stage(std::string_view backend, int64_t size)
      : site_(backend),
        store_(
            std::make_shared<test::CountingStore>(Store::open(site_.url() + "?active_expiry=off"))),
        scene_(store_, size) {}

  void measure(benchmark::State& state, const Feature& feature) {
    using Stopwatch = std::chrono::steady_clock;
    size_t trips = 0;
    std::vector<double> times;
    for ([[maybe_unused]] auto iteration : state) {
      if (feature.prepare != nullptr) feature.prepare(scene_);
      const Stopwatch::time_point begun = Stopwatch::now();
      trips += store_->round_trips_of([&] { feature.run(scene_); });
      const double seconds = std::chrono::duration<double>(Stopwatch::now() - begun).count();
      state.SetIterationTime(seconds);
      times.push_back(seconds);
      if (feature.finish != nullptr) feature.finish(scene_);
    }
    // Of so few iterations, one that loses its core would decide the mean.
    const double median = median_of(std::move(times));
    state.counters["median"] = median;
    state.counters["by_size"] = median / static_cast<double>(scene_.size);
    state.counters["round_trips"] = {static_cast<double>(trips),
                                     benchmark::Counter::kAvgIterations};
    scene_.scratch.erase("it");
    scene_.reclaim();
  }

 private:
  Site site_;
  std::shared_ptr<test::CountingStore> store_;
  ObjectScene scene_;
};

struct Scale {
  int64_t size;
  int iterations;
};

void survey(benchmark::State& state, const Feature& feature, std::string_view backend,
            int64_t size) {
  if (!Site::exists_or_skips(backend, state)) return;
  static std::map<std::pair<std::string_view, int64_t>, Stage> stages;
  stages.try_emplace({backend, size}, backend, size).first->second.measure(state, feature);
}

// The large scene may take this many times as long, for its cache misses. A cost that grows with
// the wrong thing takes a hundred times as long, or more.
constexpr double most_growth = 10;

void add(std::span<const Feature> features, std::string_view backend, Scale small, Scale large,
         std::string_view figure) {
  for (const Feature& feature : features) {
    const auto add_at = [&](Scale scale) {
      const std::string name =
          absl::StrCat("survey/objects/", feature.name, "/", std::string(backend), "/", scale.size);
      benchmark::RegisterBenchmark(name.c_str(), survey, feature, backend, scale.size)
          ->Iterations(scale.iterations)
          ->UseManualTime()
          ->Unit(benchmark::kMicrosecond);
      return name + std::string(figure);
    };
    const std::string peer = add_at(small);
    const Target grows_no_faster(add_at(large), 1 / most_growth, peer);
  }
}

[[maybe_unused]] const bool registered = [] {
  for (const std::string_view backend : {"memory", "rocksdb", "attached", "redis"}) {
    const int64_t largest = backend == "memory" ? 1'000'000 : 100'000;
    add(constant_features(), backend, {10, 100}, {largest, 100}, "#median");
    add(linear_features(), backend, {1000, 5}, {100'000, 1}, "#by_size");
  }
  return true;
}();

}  // namespace
}  // namespace tenure::bench
