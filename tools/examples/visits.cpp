// Counts a visit and fills a cart, on whichever store tenure.toml or TENURE_URL names.

#include <tenure/tenure.h>

#include <iostream>

int main(int argc, char** argv) {
  try {
    const auto config = tenure::Config::load(argc > 1 ? argv[1] : "tenure.toml");
    const auto domain = tenure::Domain::open(config);
    tenure::Namespace sessions = domain.get_namespace("sessions");

    const int64_t visit = domain.get_namespace("stats").increment("visits");
    sessions.set_if_absent("ada", tenure::Map{{"cart", tenure::Array{}}});
    sessions["ada"]["cart"].push_back(visit);
    std::cout << "visit " << visit << ": " << tenure::to_json(sessions.dict("ada").snapshot())
              << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
