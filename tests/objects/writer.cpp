// writer URL NAMESPACE TABLE_SIZE: makes the writes of writer.h, and prints a dot as each returns.

#include "writer.h"

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const tenure::Namespace ns = tenure::Domain::open(argv[1], "shop").ensure_namespace(argv[2]);
  constexpr int most_writes = 1'000'000;
  for (int number = 0; number < most_writes; ++number) {
    tenure::test::make_write(ns, number, std::stoi(argv[3]));
    std::cout << '.' << std::flush;
  }
}
