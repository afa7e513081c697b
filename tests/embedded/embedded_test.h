#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "embedded/open.h"
#include "support/temp_dir.h"

namespace tenure::test {

// A store in a directory, on a ManualClock.
class EmbeddedTest : public ::testing::Test {
 protected:
  EmbeddedTest() {
    options.directory = directory / "store";
    options.settings.clock = clock;
    reopen();
  }

  void reopen() {
    store.reset();
    store = embedded::open(options);
  }

  int64_t integer(Op op, const auto&... args) { return store->call(op, args...)[0].integer(); }

  // Steps until nothing is due, and returns how many steps that took.
  size_t expire_all() {
    size_t steps = 1;
    while (store->expire_step(1000).more_due) ++steps;
    return steps;
  }

  static std::vector<std::string> numbers(size_t first, size_t count) {
    std::vector<std::string> texts;
    texts.reserve(count);
    for (size_t i = first; i < first + count; ++i) texts.push_back(std::to_string(i));
    return texts;
  }

  TempDir directory;
  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
  embedded::Options options;
  std::shared_ptr<Store> store;
};

}  // namespace tenure::test
