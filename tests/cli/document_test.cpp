// The whole life of a real document of about 5,000 nested dicts.

#include <tenure/tenure.h>

#include <fstream>
#include <sstream>

#include "cli_test.h"
#include "support/backend.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* regions_file = "/usr/share/iso-codes/json/iso_3166-2.json";

class Document : public CliBackendTest {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(regions_file) &&
        std::getenv("TENURE_REQUIRE_SERVERS") == nullptr) {
      GTEST_SKIP() << "the iso-codes package is not installed";
    }
    CliBackendTest::SetUp();
  }

  // The store as a program finds it after `later`. Redis stays that far ahead.
  std::shared_ptr<Store> open_after(Millis later) {
    if (GetParam() == "redis") {
      RedisServer::shared().advance(later - ahead_);
      ahead_ = later;
      return Store::open(url);
    }
    auto clock = std::make_shared<ManualClock>();
    clock->advance(later);
    return Store::open(url, {.clock = clock});
  }

  std::vector<std::string> keys() const { return keys_of(*Store::open(url)); }

 private:
  Millis ahead_{0};
};

TEST_P(Document, ReadsBackEqualAndADeepWriteKeepsAllOfItAlive) {
  std::ostringstream text;
  text << std::ifstream(regions_file).rdbuf();
  const Value regions = from_json(text.str());
  ASSERT_GT(regions.as<Map>().at("3166-2").as<Array>().size(), 4000);

  output({"set", "geo/regions", "--file", regions_file, "--sliding", "1h"});
  EXPECT_TRUE(from_json(output({"get", "geo/regions"})) == regions);

  const auto geo_after = [&](Millis later) {
    return Domain::open(open_after(later), "default").get_namespace("geo");
  };
  const Value name = geo_after(0min)["regions"]["3166-2"][4000]["name"];
  geo_after(40min)["regions"]["3166-2"][4000]["name"] = name;
  EXPECT_TRUE(geo_after(80min)["regions"].snapshot() == regions);
  EXPECT_FALSE(geo_after(101min).contains("regions"));
}

TEST_P(Document, TheCommandsDeepWriteRestartsTheClock) {
  output({"set", "geo/regions", "--file", regions_file, "--sliding", "1h"});
  const auto deadline = [&] {
    const Domain domain = Domain::open(url, "default");
    const TimePoint now = domain.store()->now();
    return now + domain.resolve("geo/regions").remaining_ttl().value();
  };
  ASSERT_TRUE(eventually([&] { return std::stod(output({"ttl", "geo/regions"})) < 3599.9; }));
  const TimePoint before = deadline();
  output({"set", "geo/regions/3166-2/4000/name", R"("Elsewhere")"});
  EXPECT_GT(deadline(), before + 50ms);
}

TEST_P(Document, LeavesNoKeyOnceItHasExpiredAndIsReclaimed) {
  output({"set", "geo/other", "1"});
  const std::vector<std::string> keys_without_it = keys();

  output({"set", "geo/regions", "--file", regions_file, "--sliding", "2s"});
  ASSERT_TRUE(eventually([&] { return tenure({"ttl", "geo/regions"}).status == 1; }));
  expect_failure({"get", "geo/regions/3166-2/0"}, 1);

  // Nothing but commands: each one that writes reclaims a step before it ends.
  EXPECT_TRUE(eventually([&] {
    output({"set", "geo/other", "1"});
    return keys() == keys_without_it;
  })) << keys().size()
      << " keys are left";
}

TENURE_ON_LASTING_BACKENDS(Document);

}  // namespace
}  // namespace tenure::test
