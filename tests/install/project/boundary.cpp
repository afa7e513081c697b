// Does what breaks first if a program and the library disagree about a type: it passes exceptions,
// subclasses, callbacks and templates' values across, in both directions.

#include <tenure/record.h>
#include <tenure/tenure.h>
#include <tenure/testing.h>

#include <cstdlib>
#include <iostream>

using namespace std::chrono_literals;

namespace {

struct Order {
  std::string item;
  std::vector<int64_t> sizes;

  TENURE_RECORD(Order, "order", item, sizes);
};

class StoppedClock final : public tenure::Clock {
 public:
  static constexpr tenure::TimePoint time{24h};
  tenure::TimePoint now() const override { return time; }
};

void require(bool holds, const char* claim) {
  if (holds) return;
  std::cerr << "It is not true that " << claim << ".\n";
  std::exit(1);
}

template <class Exception>
bool throws(const auto& call) {
  try {
    call();
  } catch (const Exception&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  const auto clock = std::make_shared<tenure::ManualClock>();
  const auto store = tenure::Store::open("memory:", {.clock = clock});
  require(!store->settings().active_expiry, "the library recognises our ManualClock");
  require(tenure::Store::open("memory:", {.clock = std::make_shared<StoppedClock>()})->now() ==
              StoppedClock::time,
          "the library calls our Clock");

  tenure::Namespace shop = tenure::Domain::open(store, "outside").ensure_namespace("shop");
  shop.set("order", Order{"tea", {1, 2}});
  require(shop.get("order").as<Order>().sizes == std::vector<int64_t>{1, 2}, "a record comes back");

  shop.set("cart", tenure::Array{"tea", 2.5}, tenure::Policy::sliding(1min));
  const tenure::List cart = shop.list("cart");
  require(tenure::to_json(cart.snapshot()) == R"(["tea",2.5])", "a list comes back");
  clock->advance(2min);
  require(throws<tenure::ObjectGone>([&] { return cart.size(); }), "we catch ObjectGone");
  require(throws<tenure::Error>([&] { return shop.list("cart"); }), "we catch NotFound as Error");

  const tenure::Sandbox box;
  box.store()->inject(tenure::Fault::unavailable());
  require(throws<tenure::Unavailable>([&] { return box.domain().ensure_namespace("shop"); }),
          "a sandbox's fault strikes");
}
