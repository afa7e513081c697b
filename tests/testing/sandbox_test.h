#pragma once

#include <gtest/gtest.h>
#include <tenure/testing.h>

#include <optional>

#include "support/redis_server.h"

#define TENURE_IN_EVERY_SANDBOX(suite)                                                  \
  INSTANTIATE_TEST_SUITE_P(                                                             \
      Sandboxes, suite,                                                                 \
      ::testing::Values(TestBackend::memory, TestBackend::rocksdb, TestBackend::redis), \
      ::testing::PrintToStringParamName())

namespace tenure::test {

using namespace std::chrono_literals;

// A sandbox with the namespace "main".
class SandboxTest : public ::testing::TestWithParam<TestBackend> {
 protected:
  void SetUp() override {
    if (on_redis()) {
      TENURE_REQUIRE_REDIS();
    }
    box.emplace(GetParam());
    main_ = box->domain().ensure_namespace("main");
  }

  static bool on_redis() { return GetParam() == TestBackend::redis; }
  const Namespace& ns() const { return *main_; }
  // The same namespace, as code that is given only the URL has it.
  Namespace opened_by_url(const std::string& options = "") const {
    return Domain::open(box->url() + options, "test").get_namespace("main");
  }

  std::optional<Sandbox> box;

 private:
  std::optional<Namespace> main_;
};

}  // namespace tenure::test
