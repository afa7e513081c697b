#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/backend.h"
#include "support/process.h"
#include "support/redis_server.h"
#include "support/temp_dir.h"

// A memory: store ends with each run of the command, so it is left out.
#define TENURE_ON_LASTING_BACKENDS(suite) TENURE_ON_BACKENDS(suite, "rocksdb", "redis")

namespace tenure::test {

// Runs the real tenure command in a directory of its own.
class CliTest : public testing::Test {
 protected:
  using Words = std::vector<std::string>;

  ProcessResult tenure(Words words, const std::string& input = {}) const {
    words.insert(words.begin(), TENURE_COMMAND);
    return run(
        words,
        {.input = input, .environment = {"TENURE_URL=" + url}, .directory = directory.path()});
  }

  // What a command that must succeed prints.
  std::string output(const Words& words, const std::string& input = {}) const {
    const ProcessResult result = tenure(words, input);
    EXPECT_EQ(result.status, 0) << testing::PrintToString(words);
    EXPECT_EQ(result.err, "");
    return result.out;
  }

  void expect_failure(const Words& words, int status, const char* message = "tenure: ") const {
    const ProcessResult result = tenure(words);
    EXPECT_EQ(result.status, status) << testing::PrintToString(words) << result.err;
    EXPECT_EQ(result.out, "");
    EXPECT_PRED_FORMAT2(testing::IsSubstring, message, result.err);
  }

  TempDir directory;
  std::string url;  // TENURE_URL.
};

class CliBackendTest : public CliTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "rocksdb") {
      url = "rocksdb:" + (directory / "data").string();
      return;
    }
    TENURE_REQUIRE_REDIS();
    RedisServer::shared().command({"FLUSHALL"});
    url = RedisServer::shared().url();
  }
};

}  // namespace tenure::test
