// Stores the standard library's types and reads them back.

#include <tenure/standard.h>
#include <tenure/tenure.h>

#include <iostream>

int main(int argc, char** argv) {
  try {
    const auto domain = tenure::Domain::open(argc > 1 ? argv[1] : "memory:", "examples");
    const tenure::Namespace ns = domain.ensure_namespace("standard");

    ns.set("m", std::vector<std::vector<int>>{{1, 2}, {3}});
    ns["m"][1].push_back(300);
    const auto matrix = ns.get("m").as<std::vector<std::vector<int>>>();
    std::cout << tenure::Value(matrix) << '\n';
    try {
      ns.get("m").as<std::vector<std::vector<uint8_t>>>();
    } catch (const tenure::TypeError& error) {
      std::cout << error.what() << '\n';
    }

    ns.set("timeout", std::chrono::minutes(2));
    std::cout << ns.get("timeout").as<std::chrono::seconds>().count() << " s\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
