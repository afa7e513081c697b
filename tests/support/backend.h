#pragma once

#include <gtest/gtest.h>
#include <tenure/store.h>

#include <memory>
#include <string>
#include <vector>

#include "contract/observing.h"

// Runs the TEST_Ps of `suite`, a BackendTest, on every backend, as Backends/SUITE.TEST/BACKEND.
#define TENURE_ON_EVERY_BACKEND(suite)                                                            \
  INSTANTIATE_TEST_SUITE_P(Backends, suite, ::testing::ValuesIn(::tenure::test::backend_names()), \
                           [](const auto& backend) { return backend.param; })

// As TENURE_ON_EVERY_BACKEND, for a suite that has a meaning only on the backends that it names.
#define TENURE_ON_BACKENDS(suite, ...)                                      \
  INSTANTIATE_TEST_SUITE_P(Backends, suite, ::testing::Values(__VA_ARGS__), \
                           [](const auto& backend) { return backend.param; })

namespace tenure::test {

// Every kind in backend.cpp. Most suites run on those of `test_backends` in meson.build.
std::vector<std::string> backend_names();

// Where one test's data lives. Each kind of backend has one.
class Backend;

// Gives each test an empty store with active expiry off. A fixture that overrides SetUp calls this
// one first, and returns if IsSkipped().
class BackendTest : public ::testing::TestWithParam<std::string> {
 protected:
  BackendTest();
  ~BackendTest() override;
  void SetUp() override;

  // The store's URL, with `options` such as "read_only=true" in its query.
  std::string url(std::string_view options = {}) const;
  // What the store was opened with: the clock, if it is embedded.
  StoreOptions store_options() const;
  // The embedded store's clock. Null on Redis and when attached, where real time passes as well.
  std::shared_ptr<ManualClock> clock() const;

  // Lets time pass. On Redis it shortens lifetimes instead: see RedisServer::advance.
  void advance(Millis step);

  // Replaces `store` with a new Store on the same data, and returns it. A directory is closed
  // first, so let go of whatever else holds the old store.
  std::shared_ptr<Store> reopen(std::string_view options = {});

  // Every key that has not expired, sorted.
  std::vector<std::string> all_keys() const;

  std::shared_ptr<Store> store;

 private:
  std::unique_ptr<Backend> backend_;
};

using contract::keys_of;

}  // namespace tenure::test
