// What the engine finds in a store. After a first byte of 't' comes a table. After any other, each
// line is a command that writes one of a namespace's keys, as in stored_seeds.h.

#include <tenure/domain.h>
#include <tenure/json.h>

#include "embedded/open.h"
#include "stored_seeds.h"
#include "tables.h"

namespace tenure::fuzz {
namespace {

using namespace std::chrono_literals;

constexpr TimePoint start{1000s};
constexpr std::string_view prefix = "tenure:{d:n}:";

struct World {
  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>(start);
  std::shared_ptr<Store> store =
      embedded::open({.settings = {.clock = clock}, .directory = {}, .name = {}});
  Domain domain = Domain::open(store, "d");
  Namespace ns = domain.ensure_namespace("n");
};

// So that one changed byte can make a reference point to another container.
std::string with_full_ids(std::string_view word) {
  constexpr size_t short_id = 3;
  constexpr size_t padding = 21;
  std::string full;
  for (size_t i = 1; i <= word.size(); ++i) {
    full += word[i - 1];
    if (i >= short_id && word[i - short_id] == '~' && word[i - 2] != 'e') full.append(padding, '0');
  }
  return full;
}

void plant(Store& store, std::string_view line) {
  constexpr std::array ops{Op::hset, Op::rpush, Op::sadd, Op::zadd, Op::set, Op::pexpireat};
  const auto* op =
      std::ranges::find(ops, take_part(line, '|'), [](Op one) { return info(one).name; });
  if (op == ops.end()) return;
  std::vector<std::string> args{std::string(prefix) + with_full_ids(take_part(line, '|'))};
  while (!line.empty()) {
    // A writer rightly waits for a hold as long as it says, so that is kept to one digit.
    const size_t longest = args.back() == "hold" ? 3 : line.size();
    args.push_back(with_full_ids(take_part(line, '|').substr(0, longest)));
  }
  attempt([&] { store.call(*op, args); });
}

void plant_all(Store& store, std::string_view lines) {
  while (!lines.empty()) plant(store, take_part(lines, '\n'));
}

void read(const Object& object) {
  attempt([&] { to_json(object.snapshot()); });
  attempt([&] { object.uri(), object.owner(), object.referrers(); });
  attempt([&] { object.policy(), object.remaining_ttl(); });
  attempt([&] { object.created_at(), object.updated_at(); });
}

// Reads and changes a container and its first child.
void use(const Value& value, const Namespace& ns, int depth) {
  if (!value.is_live()) return;
  const auto use_child = [&](const Value& child) {
    if (depth == 0 || !child.is_live()) return;
    read(child.as<Object>());
    attempt([&] { ns.set("alias", child); });
    use(child, ns, depth - 1);
  };
  if (value.type() == Type::list) {
    const List list = value.as<List>();
    attempt([&] { list.shallow_copy(), use_child(list.get(0)); });
    attempt([&] { list.push_back(Array{1}); });
    attempt([&] { list.pop_front(); });
  } else if (value.type() == Type::dict) {
    const Dict dict = value.as<Dict>();
    attempt([&] { dict.items(), use_child(dict.get("k")); });
    attempt([&] { dict.increment("n"); });
    attempt([&] { dict.pop("k"); });
  } else {
    attempt([&] { value.as<Set>().pop(); });
  }
}

// `choices` has a bit for each step that would hide faults from the steps after it.
void exercise(const World& world, unsigned choices) {
  const Namespace& ns = world.ns;
  attempt([&] { world.domain.check(); });
  attempt([&] { ns.names(); });
  for (const char* name : {"a", "b"}) {
    attempt([&] { read(ns.object(name)); });
    if ((choices & 1U) != 0) attempt([&] { use(ns.get(name), ns, 2); });
    if ((choices & 2U) == 0) continue;
    attempt([&] { ns.object(name).take_ownership(); });
    attempt([&] { ns.object(name).refresh_ttl(); });
    attempt([&] { ns.object(name).expire_in(1min); });
    attempt([&] { ns.increment(name); });
  }
  if ((choices & 4U) != 0) {
    attempt([&] { ns.pop("b"); });
    attempt([&] { ns.set("a", Array{1}); });
  }
  if ((choices & 8U) != 0) world.clock->advance(1h);
  attempt([&] { world.domain.expire_step(100); });
  attempt([&] { world.domain.run_gc(); });
  world.domain.delete_namespace("n");
  require(world.store->scan("", std::string(prefix) + "*", 1000).keys.empty(),
          "a damaged namespace can be deleted");
}

void run(std::string_view input) {
  const World world;
  const unsigned choices = take_byte(input);
  if (choices == 't') return forge_table(world.ns, input);
  plant_all(*world.store, input);
  exercise(world, choices);
}

std::vector<std::string> seeds() {
  std::vector<std::string> inputs;
  for (const std::string_view lines : sound_namespaces) {
    const World world;
    plant_all(*world.store, lines);
    require(world.domain.check().empty() && world.ns.contains("a"), "the seeds are sound");
    for (const char choices : {'1', '6', '8'}) inputs.push_back(choices + std::string(lines));
  }
  for (const std::string_view damage : known_damage) {
    for (const std::string_view lines : sound_namespaces) {
      inputs.push_back("?" + std::string(lines).append(damage));
    }
  }
  // A root whose id leads nowhere until one of its members has been read.
  inputs.push_back("4" + std::string(sound_namespaces[3]) +
                   "RPUSH|raw:~l2|ref:~l6\nHSET|obj:~l6|head|member ~l7 2 e\n"
                   "HSET|obj:e|head|root ~l7 permanent\nRPUSH|raw:b|ref:~l7");
  for (const std::string& input : table_seeds()) inputs.push_back("t" + input);
  return inputs;
}

}  // namespace

Target stored() { return {run, seeds}; }

}  // namespace tenure::fuzz
