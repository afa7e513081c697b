#include <atomic>
#include <fstream>
#include <random>
#include <thread>

#include "embedded/rocksdb/new_store.h"
#include "embedded_test.h"
#include "support/process.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

enum class Source : uint8_t { memory, directory, cold_directory };

class Backup : public EmbeddedTest, public ::testing::WithParamInterface<Source> {
 protected:
  Backup() {
    if (GetParam() == Source::memory) options.directory.clear();
    if (GetParam() == Source::cold_directory) options.max_memory = 256 << 10;
    reopen();
  }

  std::shared_ptr<Store> open_copy(const std::string& path) {
    return Store::open("rocksdb:" + path, {.clock = clock});
  }

  const std::string target = directory / "copy";
};

INSTANTIATE_TEST_SUITE_P(Sources, Backup,
                         ::testing::Values(Source::memory, Source::directory,
                                           Source::cold_directory));

TEST_P(Backup, HoldsLiveDataWithItsDeadlines) {
  store->set("small", "text", 1h);
  store->set("large", std::string(300'000, 'x'));
  store->call(Op::rpush, "list", numbers(0, 1000));
  store->call(Op::sadd, "expired", numbers(0, 1000));
  store->expire("expired", 1s);
  clock->advance(1s);
  store->backup(target);
  store->erase("small");

  const auto copy = open_copy(target);
  EXPECT_EQ(copy->stats().keys, 3U);
  EXPECT_EQ(copy->stats().expired, 0U);
  EXPECT_EQ(copy->ttl("small").left, 1h - 1s);
  EXPECT_EQ(copy->get("large"), std::string(300'000, 'x'));
  EXPECT_EQ(copy->call(Op::lindex, "list", 999)[0].text(), "999");
  copy->set("new", "key");
}

TEST_P(Backup, RefusesAPlaceThatHoldsAnything) {
  store->backup(target);
  EXPECT_THROW(store->backup(target), InvalidArgument);
  std::ofstream(directory / "file") << "text";
  EXPECT_THROW(store->backup(directory / "file"), InvalidArgument);
  EXPECT_THROW(store->backup(""), InvalidArgument);
  EXPECT_EQ(open_copy(target)->stats().keys, 0U);
}

TEST_P(Backup, IsPrivateUnlessItsDirectoryWasThere) {
  namespace fs = std::filesystem;
  store->backup(target);
  EXPECT_EQ(fs::status(target).permissions() & fs::perms::all, fs::perms::owner_all);

  const fs::path prepared = directory / "prepared";
  fs::create_directory(prepared);
  fs::permissions(prepared, static_cast<fs::perms>(0750));
  store->backup(prepared);
  EXPECT_EQ(static_cast<int>(fs::status(prepared).permissions()), 0750);
}

TEST_P(Backup, IsOfOneInstantWhileWritersGoOn) {
  const std::vector<std::string> accounts = numbers(0, 1000);
  std::atomic<size_t> transfers = 0;
  const auto transfer = [&](const std::stop_token& stop, unsigned seed) {
    std::mt19937 random(seed);
    for (int i = 0; i < 100'000 && !stop.stop_requested(); ++i, ++transfers) {
      Batch batch;
      batch.add(Op::incrby, accounts[random() % accounts.size()], -1);
      batch.add(Op::rpush, "l" + accounts[random() % 100], std::string(200, 'x'));
      store->run(batch);
    }
  };
  const std::jthread one(transfer, 1);
  const std::jthread other(transfer, 2);
  for (size_t round = 1; round <= 4; ++round) {
    ASSERT_TRUE(eventually([&] { return transfers >= 500 * round; }));
    const std::string path = target + std::to_string(round);
    store->backup(path);
    const auto copy = open_copy(path);
    int64_t taken = 0;
    int64_t given = 0;
    for (const std::string& account : accounts) {
      taken -= std::stoll(copy->get(account).value_or("0"));
      given += copy->call(Op::llen, "l" + account)[0].integer();
    }
    EXPECT_EQ(taken, given);
    EXPECT_GE(given, static_cast<int64_t>(500 * round));
  }
}

TEST(InterruptedBackup, DoesNotOpenAfterAKill) {
  const TempDir directory;
  const std::string target = directory / "copy";
  Process child([&] {
    embedded::NewStore copy(target, embedded::Files::system());
    for (const char* key : {"ha", "hb"}) copy.add(key, std::string(5 << 20, 'x'));
    return std::raise(SIGKILL);
  });
  ASSERT_EQ(child.wait().status, 128 + SIGKILL);
  EXPECT_THROW(Store::open("rocksdb:" + target), InvalidArgument);
  EXPECT_THROW(Store::open("rocksdb:" + target + "?read_only=true"), InvalidArgument);
}

TEST(InterruptedBackup, LeavesAnEmptyDirectoryAfterAFailure) {
  const TempDir directory;
  const std::string target = directory / "copy";
  {
    embedded::NewStore copy(target, embedded::Files::system());
    for (const char* key : {"ha", "hb"}) copy.add(key, std::string(5 << 20, 'x'));
  }
  EXPECT_TRUE(std::filesystem::is_empty(target));
}

}  // namespace
}  // namespace tenure::test
