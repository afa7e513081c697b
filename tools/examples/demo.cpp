// Stores a shopping session, changes it in place, and watches it expire.

#include <tenure/tenure.h>

#include <iostream>

using namespace std::chrono_literals;

int main() {
  // A manual clock lets half an hour pass at once. "rocksdb:./data" would keep the data on disk.
  auto clock = std::make_shared<tenure::ManualClock>();
  auto domain = tenure::Domain::open(tenure::Store::open("memory:", {.clock = clock}), "shop");
  tenure::Namespace sessions = domain.ensure_namespace("sessions");

  const auto show = [&](const char* moment) {
    std::cout << moment;
    if (!sessions.contains("ada")) {
      std::cout << "gone\n";
      return;
    }
    const tenure::Dict ada = sessions.dict("ada");
    std::cout << tenure::to_json(ada.snapshot()) << ", "
              << tenure::format_duration(ada.remaining_ttl().value()) << " left\n";
  };

  sessions.set("ada", tenure::Map{{"name", "Ada"}, {"cart", tenure::Array{"tea"}}},
               tenure::Policy::sliding(30min));
  show("stored:            ");

  clock->advance(20min);
  show("20 minutes later:  ");

  sessions["ada"]["cart"].push_back("milk");  // A change anywhere inside renews the whole session.
  show("after adding milk: ");

  clock->advance(30min);
  show("30 minutes later:  ");
}
