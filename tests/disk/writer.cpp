// Usage: writer URL. Continues the store's steps, and prints each one's number once it returned.

#include <tenure/store.h>

#include <iostream>

#include "steps.h"

int main(int argc, char** argv) {
  using namespace tenure;
  namespace steps = test::steps;
  if (argc != 2) return 2;
  std::cout << "opening\n" << std::flush;
  const auto store = Store::open(argv[1]);
  const int64_t first = std::stoll(store->get("begun").value_or("0")) + 1;
  constexpr int64_t most_steps = 20'000;
  for (int64_t step = first; step < first + most_steps; ++step) {
    Batch batch;
    batch.add(Op::set, "begun", step);
    batch.add(Op::set, steps::slot(step), steps::value(step));
    batch.add(Op::hset, "hash", steps::slot(step), step);
    if (step % steps::list_period == 0) batch.add(Op::del, "list");
    batch.add(Op::rpush, "list", step);
    batch.add(Op::incr, "ended");
    store->run(batch);
    std::cout << "step " + std::to_string(step) + "\n" << std::flush;
  }
}
