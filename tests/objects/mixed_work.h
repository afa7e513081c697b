#pragma once

// The work that threads and processes do on one tree at once.

#include <tenure/tenure.h>

#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

namespace tenure::test {

using namespace std::chrono_literals;

inline constexpr int rounds = 25;
using Ids = std::vector<int>;

inline Value job(int id) { return Map{{"id", id}, {"parts", Array{id, Map{{"of", id}}}}}; }

inline int id_of_whole(const Value& taken) {
  const int id = taken.as<Map>().at("id").as<int>();
  if (taken != job(id)) throw std::runtime_error("a torn job: " + to_json(taken));
  return id;
}

inline Value empty_tree() {
  return Map{{"todo", Array{}}, {"doing", Array{}}, {"slots", Map{}}, {"count", 0}};
}

// Returns the ids of the jobs that it took. No call here has a reason to throw.
inline Ids do_mixed_work(const Namespace& ns, int worker) {
  const Dict tree = ns.dict("tree");
  const List todo = tree.list("todo");
  const List doing = tree.list("doing");
  const Dict slots = tree.dict("slots");
  const std::string alias = "alias" + std::to_string(worker);
  Ids taken;
  for (int round = 0; round < rounds; ++round) {
    todo.push_back(job((worker * rounds) + round));
    tree.increment("count");
    ns.update("total", [](const std::optional<Value>& old) { return old->as<int>() + 1; });
    todo.move_to(doing);
    if (round % 4 != 0) {
      if (const auto done = doing.pop_front()) taken.push_back(id_of_whole(*done));
    }
    // The job leaves the tree for an alias, and goes when the next round rebinds that.
    slots.set(worker, job(round));
    ns.set(alias, slots.get(worker));
    slots.erase(worker);
    id_of_whole(ns.object(alias).snapshot());
    if (round % 8 == 1) doing.reverse();
    if (round % 8 == 3) tree.snapshot();
    if (round % 8 == 5) tree.set_policy(worker % 2 == 0 ? Policy::sliding(1h) : Policy::ttl(1h));
  }
  ns.erase(alias);
  return taken;
}

}  // namespace tenure::test
