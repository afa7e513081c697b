// Real file systems, mounted where only a child process sees them. Where that is not permitted, a
// SimulatedDisk stands in.

#include <gtest/gtest.h>
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <fstream>
#include <iostream>

#include "simulated_disk.h"
#include "support/process.h"
#include "support/temp_dir.h"
#include "workload.h"

namespace tenure::test {
namespace {

bool mount_privately(const char* type, const fs::path& path) {
  const std::string user = "0 " + std::to_string(::getuid()) + " 1";
  const std::string group = "0 " + std::to_string(::getgid()) + " 1";
  const auto tell = [](const char* file, const std::string& text) {
    return (std::ofstream(file) << text << std::flush).good();
  };
  return ::unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && tell("/proc/self/setgroups", "deny") &&
         tell("/proc/self/uid_map", user) && tell("/proc/self/gid_map", group) &&
         ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
         ::mount(type, path.c_str(), type, 0, "size=24m") == 0;
}

// Runs `body` in a child if a file system of that type can be mounted there.
bool ran_on(const char* type, const std::function<void(const fs::path&)>& body) {
  constexpr int not_permitted = 3;
  const TempDir temp;
  Process child([&] {
    if (!mount_privately(type, temp.path())) return not_permitted;
    EXPECT_NO_THROW(body(temp.path()));
    std::cout.flush();
    return testing::Test::HasFailure() ? 1 : 0;
  });
  const ProcessResult result = child.wait();
  const bool ran = result.status != not_permitted;
  EXPECT_TRUE(!ran || result.status == 0) << result.status << result.out << result.err;
  std::cout << (ran ? "on a real " : "with a stand-in for ") << type << "\n";
  return ran;
}

void fill_and_free(embedded::Files& files, const fs::path& root,
                   const std::function<void(bool)>& set_full) {
  for (const uint64_t seed : seeds(2)) {
    SCOPED_TRACE(seed);
    embedded::Options options = options_for(root / "store");
    fs::remove_all(options.directory);
    options.sync = seed % 2 == 0 ? embedded::Sync::always : embedded::Sync::every_second;
    options.max_memory = seed % 4 < 2 ? 100'000 : 0;
    const auto mirror = embedded::open(options_for({}));
    auto store = open_on(files, options);
    uint64_t step = seed << 20U;
    std::string refusal;
    const auto write = [&] {
      try {
        batches.step(store, ++step);
      } catch (const StorageError& error) {
        refusal = error.what();
        return false;
      }
      batches.step(mirror, step);
      return true;
    };
    for (uint64_t i = 0; i <= seed % 30; ++i) ASSERT_TRUE(write());

    for (const bool reopens : {false, true}) {
      set_full(true);
      int writes = 0;
      while (write()) ASSERT_LT(++writes, 5000);
      EXPECT_NE(refusal.find("No space left"), std::string::npos) << refusal;
      EXPECT_THROW(store->backup(root / "backup"), StorageError);
      if (reopens) {
        store = nullptr;
        store = open_on(files, options);
      }
      EXPECT_EQ(batches.state(store), batches.state(mirror));
      set_full(false);
      ASSERT_TRUE(eventually(write)) << refusal;
    }
    store = nullptr;
    EXPECT_EQ(state_in(options.directory, batches), batches.state(mirror));
  }
}

TEST(FullDisk, RefusesWritesServesReadsAndRecovers) {
  const bool ran = ran_on("tmpfs", [](const fs::path& root) {
    fill_and_free(embedded::Files::system(), root, [&](bool full) {
      if (full) {
        std::ofstream(root / "ballast") << std::string(fs::space(root).capacity, 'b');
      } else {
        fs::remove(root / "ballast");
      }
    });
  });
  if (ran) return;
  const TempDir temp;
  SimulatedDisk disk(temp.path());
  fill_and_free(disk, temp.path(), [&](bool full) {
    disk.set_hook([full](const Operation& op) {
      using enum Operation::Kind;
      return full && (op.kind == create || op.kind == write) ? ENOSPC : 0;
    });
  });
}

// A ramfs is not one of the file systems that are known to overwrite in place.
TEST(FullDisk, CannotFaultAStoreIntoMemoryOnOtherFileSystems) {
  const auto check = [](embedded::Files& files, const fs::path& root) {
    EXPECT_FALSE(files.create(root / "file", 1)->takes_stores());
    embedded::Options options = options_for(root / "store");
    options.sync = embedded::Sync::always;
    options.max_memory = 100'000;
    const auto mirror = embedded::open(options_for({}));
    auto store = open_on(files, options);
    for (uint64_t step = 0; step < 40; ++step) {
      for (const auto& each : {store, mirror}) batches.step(each, step);
    }
    EXPECT_EQ(batches.state(store), batches.state(mirror));
    store = nullptr;
    EXPECT_EQ(state_in(options.directory, batches), batches.state(mirror));
  };
  if (ran_on("ramfs", [&](const fs::path& root) { check(embedded::Files::system(), root); }))
    return;
  const TempDir temp;
  SimulatedDisk disk(temp.path(), SimulatedDisk::Overwriting::copy_on_write);
  check(disk, temp.path());
}

}  // namespace
}  // namespace tenure::test
