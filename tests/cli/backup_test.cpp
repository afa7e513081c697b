#include "cli_test.h"

namespace tenure::test {
namespace {

using BackupCommand = CliTest;

TEST_F(BackupCommand, WritesADirectoryThatOpensAndNeverOverwritesOne) {
  url = "rocksdb:data";
  expect_failure({"backup", "copy"}, 1, "no store");
  output({"set", "s/cart", "[1]"});
  EXPECT_EQ(output({"backup", "copy"}), "");
  output({"push", "s/cart", "2"});
  expect_failure({"backup", "copy"}, 2, "new or empty directory");
  EXPECT_EQ(output({"get", "s/cart", "--url", "rocksdb:copy"}), "[1]\n");
}

TEST_F(BackupCommand, SaysWhatToUseForRedis) {
  TENURE_REQUIRE_REDIS();
  url = RedisServer::shared().url();
  expect_failure({"backup", "copy"}, 2, "BGSAVE");
}

}  // namespace
}  // namespace tenure::test
