// Caches a table of prices and reads parts of it.

#include <tenure/table.h>
#include <tenure/tenure.h>

#include <iostream>

using tenure::Column;
using tenure::ColumnType;
using tenure::Frame;

namespace {

Frame prices(const tenure::Array& symbols, const tenure::Array& days, const tenure::Array& closes) {
  return {.columns = {Column("close", ColumnType::real, closes)},
          .index = {Column("symbol", ColumnType::category, symbols),
                    Column("day", ColumnType::integer, days)}};
}

}  // namespace

int main() {
  const auto cache = tenure::Domain::open("memory:", "market").ensure_namespace("cache");
  cache.set("prices", prices({"TEA", "OAT", "TEA"}, {1, 1, 2}, {9.5, 3.25, nullptr}),
            tenure::Policy::ttl(std::chrono::hours(1)));

  const auto table = cache.get("prices").as<tenure::Table>();
  table.append(prices({"OAT", "TEA"}, {2, 3}, {3.5, 9.75}));
  table.add_column(Column("volume", std::vector<int64_t>{10, 20, 0, 40, 50}));

  const tenure::Array tea = table.find("TEA", {"close"}).column("close").values();
  std::cout << "tea: " << tenure::to_json(tea) << '\n';
  std::cout << "oats on day 2: " << table.find(tenure::Tuple{"OAT", 2}).column("close").at(0)
            << '\n';
  std::cout << "last volumes: " << tenure::to_json(table.column("volume", {.first = 3}).values())
            << '\n';
  return tea == tenure::Array{9.5, nullptr, 9.75} ? 0 : 1;
}
