#pragma once

#include <gtest/gtest.h>
#include <tenure/tenure.h>
#include <unistd.h>

#include <algorithm>
#include <list>

#include "support/directory_lock.h"
#include "support/errors.h"
#include "support/process.h"
#include "support/temp_dir.h"

namespace tenure::test {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

class SharedDirectory : public testing::Test {
 protected:
  std::string url(const std::string& options = {}) const {
    return "rocksdb:" + path.string() + (options.empty() ? "" : "?" + options);
  }

  // Starts directory_user.
  Process& launch(const std::string& task, const std::string& options = {}) {
    return users.emplace_back(std::vector<std::string>{TENURE_DIRECTORY_USER, url(options), task});
  }

  // The same, and waits until it has the store open.
  Process& start(const std::string& task = "hold", const std::string& options = {}) {
    Process& user = launch(task, options);
    EXPECT_TRUE(user.wait_for_output("ready")) << user.err();
    return user;
  }

  static void close_cleanly(Process& user) {
    user.signal(SIGUSR1);
    EXPECT_EQ(user.wait().status, 0) << user.err();
  }

  // The owner's process id, or zero. This process would lose its lock by asking, so a child asks.
  int owner() const {
    Process asker([this] { return std::printf("%d", lock_holder(path)); });
    return std::stoi(asker.wait().out);
  }

  TempDir temp;
  fs::path path = temp / "data";
  std::list<Process> users;
};

}  // namespace tenure::test
