// mixed_worker URL NUMBER: does the work of mixed_work.h beside GC, and prints the ids that it
// took.

#include <iostream>

#include "mixed_work.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const auto domain =
      tenure::Domain::open(argv[1], "shop", {.gc_interval = std::chrono::milliseconds(5)});
  const tenure::Namespace ns = domain.get_namespace("main");
  for (const int id : tenure::test::do_mixed_work(ns, std::stoi(argv[2]))) std::cout << id << '\n';
}
