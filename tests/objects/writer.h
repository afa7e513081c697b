#pragma once

// The writes of the program that kills_test.cpp kills. They repeat in cycles, and each write's
// number decides what it stores, so a test can tell what any number of them must leave.

#include <tenure/tenure.h>

namespace tenure::test {

inline constexpr int writes_in_a_cycle = 6;

inline Array table(int size, int mark) {
  return Array(std::vector<Value>(static_cast<size_t>(size), Map{{"marks", Array{mark, mark}}}));
}

inline void make_write(const Namespace& ns, int number, int table_size) {
  switch (number % writes_in_a_cycle) {
    case 0:
      return ns.set("table", table(table_size, number), Policy::sliding(std::chrono::hours(10)));
    case 1:
      return ns.set("doc", Map{{"log", Array{}}, {"old", table(3, number)}});
    case 2:
      return ns.list("table").set(0, table(2, number));
    case 3:
      ns["doc"]["log"].push_back(table(2, number));
      return;
    case 4:
      ns["doc"]["old"].erase();
      return;
    default:
      ns.increment("cycles");
  }
}

// Every name and its snapshot after the first `count` writes.
inline Map state_after(int count, int table_size) {
  Map state;
  // The number of the latest write at that place in the cycle; negative if there was none.
  const auto latest = [&](int place) {
    return count - 1 - (count - 1 - place + writes_in_a_cycle) % writes_in_a_cycle;
  };
  if (latest(0) >= 0) {
    Array rows = table(table_size, latest(0));
    if (latest(2) > latest(0)) rows[0] = table(2, latest(2));
    state.insert_or_assign("table", rows);
  }
  if (latest(1) >= 0) {
    Array log;
    if (latest(3) > latest(1)) log.push_back(table(2, latest(3)));
    Map doc{{"log", log}};
    if (latest(4) < latest(1)) doc.insert_or_assign("old", table(3, latest(1)));
    state.insert_or_assign("doc", doc);
  }
  if (latest(5) >= 0) state.insert_or_assign("cycles", count / writes_in_a_cycle);
  return state;
}

}  // namespace tenure::test
