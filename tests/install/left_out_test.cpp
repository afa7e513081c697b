// This program has the stand-ins of -Drocksdb=false and -Dredis=false in place of the backends.

#include <tenure/tenure.h>

#include <gmock/gmock.h>

#include <filesystem>

#include "support/temp_dir.h"

namespace tenure::test {
namespace {

auto is_refused_naming(const std::string& option) {
  return ::testing::ThrowsMessage<InvalidArgument>(::testing::HasSubstr(option));
}

TEST(LeftOut, MemoryStillHoldsObjects) {
  Namespace names = Domain::open("memory:", "shop").ensure_namespace("sessions");
  names.set("cart", Array{"tea"});
  names["cart"].push_back("milk");
  EXPECT_EQ(to_json(names.list("cart").snapshot()), R"(["tea","milk"])");
}

TEST(LeftOut, ADirectoryIsRefusedAndNotMade) {
  const TempDir parent;
  const std::string path = parent.path() / "data";
  EXPECT_THAT([&] { Store::open("rocksdb:" + path); }, is_refused_naming("-Drocksdb=false"));
  EXPECT_THAT([&] { Store::open("memory:")->backup(path); }, is_refused_naming("-Drocksdb=false"));
  EXPECT_FALSE(std::filesystem::exists(path));
}

TEST(LeftOut, EveryKindOfRedisUrlIsRefused) {
  for (const char* url : {"redis://127.0.0.1:1", "rediss://127.0.0.1:1", "redis+unix:nobody.sock",
                          "redis+sentinel://127.0.0.1:1/shop"}) {
    EXPECT_THAT([&] { Store::open(url); }, is_refused_naming("-Dredis=false")) << url;
  }
}

}  // namespace
}  // namespace tenure::test
