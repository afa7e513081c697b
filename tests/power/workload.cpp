#include "workload.h"

#include <tenure/domain.h>

#include <numeric>
#include <sstream>

#include "embedded/database.h"
#include "support/setting.h"

namespace tenure::test {
namespace {

using StorePointer = std::shared_ptr<Store>;

constexpr uint64_t slots = 6;

std::string slot(uint64_t number) { return "k" + std::to_string(number % slots); }

// No sector of it is all zeros, or the same as one of another value.
std::string text(Random& random) {
  const size_t size = random() % (random() % 16 == 0 ? 300'000 : random() % 2 == 0 ? 60'000 : 300);
  std::string result = std::to_string(random());
  while (result.size() < size) result += result;
  result.resize(size);
  return result;
}

std::string digest(std::string_view bytes) {
  return std::to_string(std::hash<std::string_view>()(bytes) % 1'000'000'007) + " ";
}

void run_a_batch(const StorePointer& store, uint64_t seed) {
  Random random(seed);
  Batch batch;
  batch.add(Op::incrby, "steps", 1);
  batch.add(Op::set, slot(random()), text(random));
  batch.add(Op::rpush, "list", std::to_string(seed) + std::string(100, 'l'));
  batch.add(Op::hset, "hash", slot(random()), text(random).substr(0, 3000));
  if (random() % 4 == 0) batch.add(Op::lpop, "list");
  if (random() % 6 == 0) batch.add(Op::del, slot(random()));
  if (random() % 20 == 0) batch.add(Op::del, random() % 2 == 0 ? "list" : "hash");
  store->run(batch);
}

std::string state_of_keys(const StorePointer& store) {
  std::string state = "step " + store->get("steps").value_or("0") + ": ";
  for (uint64_t i = 0; i < slots; ++i) {
    state += digest(store->get(slot(i)).value_or("absent"));
    const Replies field = store->call(Op::hget, "hash", slot(i));
    state += field[0].is_nil() ? "- " : digest(field[0].text());
  }
  const Replies list = store->call(Op::lrange, "list", 0, -1);
  std::string items;
  for (const Reply& item : list[0].items()) items += item.text();
  return state + digest(items);
}

Namespace space_in(const StorePointer& store) {
  return Domain::open(store, "app").ensure_namespace("main");
}

void change_an_object(const StorePointer& store, uint64_t seed) {
  Random random(seed);
  const Namespace space = space_in(store);
  const std::string name = slot(random() % 3);
  const Value item =
      Map{{"text", text(random).substr(0, 2000)}, {"tags", Array{"a", std::to_string(seed)}}};
  const uint64_t choice = random() % 10;
  if (choice == 0 || !space.contains(name)) {
    space.set(name, Map{{"queue", Array{item, 1}}, {"last", 0}});
  } else if (choice == 1) {
    space.erase(name);
  } else if (choice == 2) {
    space.set("large", std::string(random() % 300'000, 'x'));  // It brings on folds.
  } else if (choice < 5) {
    space.dict(name).list("queue").pop_front();
  } else if (choice < 8) {
    space.dict(name).list("queue").push_back(item);
  } else {
    space.dict(name).set("last", item);
  }
}

std::string state_of_objects(const StorePointer& store) {
  if (Domain::list(*store).empty()) return {};
  const Domain domain = Domain::open(store, "app", {.create = false});
  if (const std::vector<Problem> problems = domain.check(); !problems.empty()) {
    throw std::logic_error("check() found: " + problems[0].description);
  }
  const std::optional<Namespace> space = domain.find_namespace("main");
  std::string state;
  for (uint64_t i = 0; space && i < slots; ++i) {
    if (!space->contains(slot(i))) continue;
    std::ostringstream shown;
    shown << space->object(slot(i)).snapshot();
    state += slot(i) + " " + digest(shown.str());
  }
  return state;
}

}  // namespace

const Workload batches{run_a_batch, state_of_keys};
const Workload objects{change_an_object, state_of_objects};

embedded::Options options_for(const fs::path& directory) {
  embedded::Options options;
  options.directory = directory;
  options.settings.clock = std::make_shared<ManualClock>(TimePoint(std::chrono::years(50)));
  return options;
}

StorePointer open_on(embedded::Files& files, const embedded::Options& options) {
  return embedded::open(std::make_shared<embedded::Database>(options, files), options);
}

std::string state_in(const fs::path& directory, const Workload& workload) {
  embedded::Options options = options_for(directory);
  options.settings.read_only = true;
  return workload.state(embedded::open(options));
}

std::string empty_state(const Workload& workload) {
  return workload.state(embedded::open(options_for({})));
}

std::vector<uint64_t> seeds(uint64_t usual_count) {
  std::vector<uint64_t> all(setting("TENURE_ROUNDS", usual_count));
  std::iota(all.begin(), all.end(), setting<uint64_t>("TENURE_SEED", 0));
  return all;
}

}  // namespace tenure::test
