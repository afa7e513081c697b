// alias, gc, check and lock.

#include <tenure/tenure.h>

#include <fstream>
#include <list>

#include "cli_test.h"
#include "support/backend.h"

namespace tenure::test {
namespace {

using Sharing = CliBackendTest;

TEST_P(Sharing, AnAliasIsAnotherNameForAContainer) {
  output({"set", "s/ada", R"({"cart": [], "n": 1})"});
  output({"alias", "s/cart", "s/ada/cart"});
  output({"alias", "s/her", "s/ada"});
  output({"push", "s/cart", "7"});
  EXPECT_EQ(output({"get", "s/her/cart"}), "[7]\n");
  expect_failure({"del", "s/ada"}, 3, "her");
  expect_failure({"alias", "s/n", "s/ada/n"}, 2, "container");
  expect_failure({"alias", "other/x", "s/ada"}, 2, "same domain and namespace");
  expect_failure({"alias", "s/x/y", "s/ada"}, 2, "NAMESPACE/NAME");
  expect_failure({"alias", "s/x", "s/nobody"}, 1);
  EXPECT_EQ(output({"check"}), "");
}

TEST_P(Sharing, CheckReportsAMissingRecordAndGcRemovesItsOrphans) {
  output({"set", "s/tree", "[[1]]"});
  output({"set", "s/other", "[1]"});
  output({"alias", "s/link", "s/other"});
  EXPECT_EQ(output({"gc"}), "0\n");
  for (const std::string& key : keys_of(*Store::open(url))) {
    if (key.ends_with(":tree") || key.ends_with(":link")) Store::open(url)->call(Op::unlink, key);
  }
  const ProcessResult result = tenure({"check"});
  EXPECT_EQ(result.status, 3);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "tenure://default/s", result.out);
  EXPECT_GT(std::stoi(output({"gc"})), 0);
  EXPECT_EQ(output({"check"}), "");
}

TEST_P(Sharing, LockPassesOnArgumentsInputTokenAndStatus) {
  EXPECT_EQ(output({"lock", "j/x", "--", "printf", "%s|", "--help", "[a,b]", "", "--", "get"}),
            "--help|[a,b]||--|get|");
  EXPECT_EQ(output({"--domain", "lock", "lock", "j/x", "--", "cat"}, "tea"), "tea");
  const Words token{"lock", "j/x", "--wait", "0s", "--", "printenv", "TENURE_LOCK_TOKEN"};
  const int first = std::stoi(output(token));
  EXPECT_EQ(tenure({"lock", "j/x", "--", "sh", "-c", "exit 42"}).status, 42);
  EXPECT_EQ(tenure({"lock", "j/x", "--", "sh", "-c", "kill $$"}).status, 128 + SIGTERM);
  expect_failure({"lock", "j/x", "--", "./missing"}, 127, "cannot run ./missing");
  expect_failure({"lock", "j/x", "--", "/"}, 126, "cannot run /");
  expect_failure({"lock", "j/x"}, 2, "after --");
  expect_failure({"lock", "j", "--", "true"}, 2, "namespace");
  expect_failure({"lock", "j/x", "--ttl", "0s", "--", "true"}, 2);
  EXPECT_GT(std::stoi(output(token)), first);
}

TENURE_ON_LASTING_BACKENDS(Sharing);

class LockCommand : public CliBackendTest {
 protected:
  Process& start(const std::string& ttl, const std::string& script) {
    return processes_.emplace_back(
        Words{TENURE_COMMAND, "--url", url, "lock", "j/x", "--ttl", ttl, "--", "sh", "-c", script},
        ProcessOptions{.directory = directory.path()});
  }

  // Whether the process whose id `holder` printed has ended.
  static bool command_has_ended(const Process& holder) {
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(std::stoi(holder.out())) + "/stat"),
                 status);
    return status.empty() || status.find(") Z") != std::string::npos;
  }

 private:
  std::list<Process> processes_;
};

TEST_P(LockCommand, ProcessesTakeTurns) {
  std::ofstream(directory / "count") << 0;
  std::array<Process*, 4> workers;
  for (Process*& worker : workers)
    worker = &start("30s", "n=$(cat count); sleep 0.05; echo $((n + 1)) >count");
  for (Process* worker : workers) EXPECT_EQ(worker->wait().status, 0);
  EXPECT_EQ(run({"cat", directory / "count"}).out, "4\n");
}

TEST_P(LockCommand, ASignalReachesTheCommandAndTheLockIsThenFree) {
  Process& holder =
      start("30s", "trap 'exit 9' TERM; echo ready; for i in $(seq 600); do sleep 0.1; done");
  ASSERT_TRUE(holder.wait_for_output("ready"));
  expect_failure({"lock", "j/x", "--wait", "20ms", "--", "echo", "ran"}, 3, "still locked");
  holder.signal(SIGTERM);
  EXPECT_EQ(holder.wait().status, 9);
  output({"lock", "j/x", "--wait", "0s", "--", "true"});
}

TEST_P(LockCommand, AKilledHolderTakesItsCommandAlongAndItsLockFreesItself) {
  Process& holder = start("1s", "echo $$ ready; exec sleep 60");
  ASSERT_TRUE(holder.wait_for_output("ready"));
  holder.signal(SIGKILL);
  output({"lock", "j/x", "--", "true"});
  EXPECT_TRUE(eventually([&] { return command_has_ended(holder); }));
}

TEST_P(LockCommand, AHolderPausedPastItsTimeEndsItsCommand) {
  const Domain domain = Domain::open(url, "default");  // First, so that the owner is not paused.
  Process& holder = start("1s", "echo $$ ready; exec sleep 60");
  ASSERT_TRUE(holder.wait_for_output("ready"));
  holder.signal(SIGSTOP);
  const Lock successor = domain.get_namespace("j").lock("x");
  holder.signal(SIGCONT);
  const ProcessResult result = holder.wait();
  EXPECT_EQ(result.status, 3);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "lost the lock", result.err);
  EXPECT_TRUE(command_has_ended(holder));
  EXPECT_FALSE(successor.lost());
}

TENURE_ON_LASTING_BACKENDS(LockCommand);

}  // namespace
}  // namespace tenure::test
