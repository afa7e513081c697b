// Moving a deployment as its owner would: with the command, and one changed URL.

#include <csignal>
#include <fstream>

#include "copy/shop.h"
#include "manual/page.h"
#include "support/backend.h"
#include "support/redis_server.h"
#include "support/sentinel_group.h"

namespace tenure::test {
namespace {

class Moving : public BackendTest {
 protected:
  ProcessResult copy(const std::string& from, const std::string& to) const {
    return run({TENURE_COMMAND, "copy", from, to}, in_directory(""));
  }

  ProcessOptions in_directory(const std::string& tenure_url) const {
    for (const Block& block : blocks_of(TENURE_VISITS_PAGE)) {
      if (block.file == "tenure.toml") std::ofstream(directory / block.file) << block.text();
    }
    return {.environment = {"TENURE_URL=" + tenure_url}, .directory = directory.path()};
  }

  TempDir directory;
  std::string first = "rocksdb:" + (directory / "data").string();
};

// Another process cannot share the manual clock of an embedded store.
using MovingToAServer = Moving;

TEST_P(MovingToAServer, FromRocksDbToRedisToThisBackendAndBackRunningOneProgramOnEach) {
  TENURE_REQUIRE_REDIS();
  const RedisServer redis;
  fill_shop(Domain::open(first, "shop"));
  EXPECT_EQ(run({TENURE_VISITS}, in_directory("")).out, "visit 1: {\"cart\":[1]}\n");

  std::string from = first;
  std::string cart = "1";
  int visit = 1;
  for (const std::string& to : {redis.url(), url(), first + "-again"}) {
    const ProcessResult result = copy(from, to);
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(result.err,
              "tenure: the copy is complete only if the source's writers were stopped: a write "
              "made during or after verifying may be missing\n")
        << "progress is for terminals";
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "shop: 4 namespaces", result.out);
    expect_same(Domain::open(from, "shop"), Store::open(to));
    cart += "," + std::to_string(++visit);
    EXPECT_EQ(run({TENURE_VISITS}, in_directory(to)).out,
              "visit " + std::to_string(visit) + ": {\"cart\":[" + cart + "]}\n");
    from = to;
  }
  EXPECT_EQ(copy("-", url()).status, 2);
  EXPECT_EQ(copy("rocksdb:none", "rocksdb:new").status, 1);
  EXPECT_FALSE(exists(directory / "new"));
}

TEST_P(MovingToAServer, AKilledCopyDoesNotOpenAndCopyingAgainWorks) {
  fill_shop(Domain::open(first, "shop"));
  Process killed([&] {
    const auto die = [](const CopyProgress& progress) {
      if (progress.keys > 3) kill(getpid(), SIGKILL);
    };
    copy_domain(Store::open(first), Store::open(url()), "shop", {die});
    return 0;
  });
  ASSERT_EQ(killed.wait().status, 128 + SIGKILL);
  expect_incomplete(store);
  EXPECT_EQ(run({TENURE_COMMAND, "set", "main/a", "1"}, in_directory(url())).status, 3);
  EXPECT_EQ(copy("-", url()).status, 0);
  expect_same(Domain::open(first, "shop"), store);
}

TEST_P(MovingToAServer, TheCommandDiscardsAnUnfinishedCopy) {
  const auto discard = [&](const std::string& from) {
    return run({TENURE_COMMAND, "discard-copy", from}, in_directory("")).status;
  };
  fill_shop(Domain::open(first, "shop"));
  const auto stop = [](const CopyProgress& progress) {
    if (progress.keys > 3) throw Error("stop");
  };
  EXPECT_THROW(copy_domain(Store::open(first), store, "shop", {stop}), Error);
  EXPECT_EQ(discard(url()), 0);
  EXPECT_TRUE(all_keys().empty());
  EXPECT_EQ(discard("-"), 1);
  EXPECT_EQ(discard("rocksdb:none"), 1);
  EXPECT_FALSE(exists(directory / "none"));
}

using MovingFromSentinels = Moving;

TEST_P(MovingFromSentinels, TheCommandCopiesThePrimaryAndNotALaggingReplica) {
  const SentinelGroup group;
  const Domain shop = Domain::open(group.url(), "shop");
  fill_shop(shop);
  ASSERT_TRUE(eventually(
      [&] { return group.replica.command({"DBSIZE"}) == group.primary.command({"DBSIZE"}); }));
  group.replica.command({"CLIENT", "PAUSE", "60000", "WRITE"});
  shop.get_namespace("main").set("last", 1);
  EXPECT_EQ(copy(group.url(), url()).status, 0);
  expect_same(shop, store);
}

TENURE_ON_BACKENDS(MovingFromSentinels, "redis");
TENURE_ON_BACKENDS(MovingToAServer, "attached", "served", "redis", "sentinel", "tls", "cluster");

}  // namespace
}  // namespace tenure::test
