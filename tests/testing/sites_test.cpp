// What a sandbox leaves on the machine, and what it says when it cannot start.

#include <gmock/gmock.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <iostream>

#include "sandbox_test.h"
#include "support/reply_text.h"

namespace tenure::test {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;

// How many live processes run in `directory`, as a server does, or name it, as its watcher does.
int processes_in(const fs::path& directory) {
  int count = 0;
  for (const fs::directory_entry& process : fs::directory_iterator("/proc")) {
    std::error_code gone;
    std::string text;
    std::getline(std::ifstream(process.path() / "cmdline"), text);
    text += fs::read_symlink(process.path() / "cwd", gone);
    if (text.find(directory.string() + "/") != std::string::npos) ++count;
  }
  return count;
}

class Sites : public ::testing::TestWithParam<TestBackend> {
 protected:
  void SetUp() override {
    if (GetParam() == TestBackend::redis) {
      TENURE_REQUIRE_REDIS();
    }
  }

  static fs::path directory_of(const Sandbox& box) {
    return fs::path(box.url().substr(box.url().find(':') + 1)).parent_path();
  }
  bool nothing_is_left() const {
    return fs::is_empty(temporary.path()) && processes_in(temporary.path()) == 0;
  }

  TempDir temporary;
  ProcessOptions in_temporary{.environment = {"TMPDIR=" + temporary.path().string()}};
};
INSTANTIATE_TEST_SUITE_P(Sandboxes, Sites,
                         ::testing::Values(TestBackend::rocksdb, TestBackend::redis),
                         ::testing::PrintToStringParamName());

TEST_P(Sites, NothingIsLeftOnceTheSandboxIsGone) {
  Process test(
      [&] {
        Sandbox(GetParam()).store()->set("k", "v");
        return nothing_is_left() ? 0 : 2;
      },
      in_temporary);
  EXPECT_EQ(test.wait().status, 0) << test.err();
}

TEST_P(Sites, NothingIsLeftOfATestThatWasKilled) {
  Process test(
      [&] {
        const Sandbox box(GetParam());
        std::cout << "ready" << std::flush;
        return pause();
      },
      in_temporary);
  ASSERT_TRUE(test.wait_for_output("ready")) << test.err();
  EXPECT_FALSE(fs::is_empty(temporary.path()));
  EXPECT_EQ(processes_in(temporary.path()), GetParam() == TestBackend::redis ? 2 : 1);
  test.signal(SIGKILL);
  EXPECT_TRUE(eventually([&] { return nothing_is_left(); }));
}

TEST_P(Sites, AHandleKeepsItsStoreAndAFaultEndsWithTheSandbox) {
  std::optional<Sandbox> box(GetParam());
  const fs::path directory = directory_of(*box);
  std::optional<Namespace> ns = box->domain().ensure_namespace("main");
  box->store()->inject(Fault::unavailable());
  box.reset();
  EXPECT_EQ(ns->increment("n"), 1);
  EXPECT_TRUE(fs::exists(directory));
  ns.reset();
  EXPECT_FALSE(fs::exists(directory));
}

TEST_P(Sites, AForkedChildUsesTheStoreAndLeavesItStanding) {
  std::optional<Sandbox> box(GetParam());
  Process child([&] {
    Store::open(box->url())->set("from", "child", 1h);
    box.reset();
    return 0;
  });
  EXPECT_EQ(child.wait().status, 0) << child.err();
  EXPECT_EQ(box->store()->get("from"), "child");
  box->advance(1h);
  EXPECT_FALSE(box->store()->contains("from"));
}

TEST_P(Sites, ItsProcessesKeepNoDescriptorOfTheTestOpen) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const Sandbox box(GetParam());
  close(ends[1]);
  pollfd reader{.fd = ends[0], .events = POLLIN, .revents = 0};
  EXPECT_EQ(poll(&reader, 1, 30'000), 1) << "the pipe did not end";
  close(ends[0]);
}

TEST_P(Sites, AnyCharacterMayBeInTmpdir) {
  const fs::path odd = temporary / "a b?c%41&d=\"$x'";
  fs::create_directory(odd);
  Process test(
      [&] {
        const Sandbox box(GetParam());
        box.store()->inject(Fault::unavailable().times(1));
        const auto opened = Store::open(box.url());
        std::cout << message_of<Unavailable>([&] { opened->get("k"); });
        return std::distance(fs::directory_iterator(temporary.path()), {}) == 1 ? 0 : 2;
      },
      {.environment = {"TMPDIR=" + odd.string()}});
  const ProcessResult result = test.wait();
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("injected"));
  EXPECT_TRUE(fs::is_empty(odd));
}

TEST_P(Sites, TmpdirMayBeTooLongForASocketsAddress) {
  const fs::path deep = temporary / std::string(200, 'd');
  fs::create_directory(deep);
  Process test(
      [&] {
        const Sandbox box(GetParam());
        Process([&] { return Store::open(box.url())->increment("n") == 1 ? 0 : 2; }).wait();
        std::cout << box.store()->increment("n") << std::flush;
        return 0;
      },
      {.environment = {"TMPDIR=" + deep.string()}});
  const ProcessResult result = test.wait();
  EXPECT_EQ(result.out, "2") << result.err;
  EXPECT_TRUE(fs::is_empty(deep));
}

TEST_P(Sites, TmpdirMayStartWithTwoSlashes) {
  Process test(
      [&] {
        Sandbox(GetParam()).store()->set("k", "v");
        return 0;
      },
      {.environment = {"TMPDIR=/" + temporary.path().string()}, .directory = temporary.path()});
  EXPECT_EQ(test.wait().status, 0) << test.err();
  EXPECT_TRUE(fs::is_empty(temporary.path()));
}

// What starting a sandbox on Redis throws, in a process with this environment.
std::string failure_of(const std::string& program, const std::string& variable) {
  const auto start = [&] {
    const Sandbox box({.backend = TestBackend::redis, .redis_server = program});
    return 0;
  };
  return Process(start, {.environment = {variable}}).wait().err;
}

TEST(Starting, AMissingServerIsNamedWithTheWaysOut) {
  const TempDir empty;
  EXPECT_THAT(failure_of("redis-server", "PATH=" + empty.path().string()),
              AllOf(HasSubstr("'redis-server'"), HasSubstr("PATH"), HasSubstr("redis_server")));
  EXPECT_THROW(Sandbox({.backend = TestBackend::redis, .redis_server = empty / "none"}),
               Unavailable);
}

TEST(Starting, AServerThatEndsIsQuotedAndLeavesNothing) {
  const TempDir programs;
  const TempDir temporary;
  std::ofstream(programs / "broken") << "#!/bin/sh\necho bad directive >&2\nexit 1\n";
  fs::permissions(programs / "broken", fs::perms::owner_all);
  EXPECT_THAT(failure_of(programs / "broken", "TMPDIR=" + temporary.path().string()),
              HasSubstr("did not start a Redis server: bad directive"));
  EXPECT_TRUE(fs::is_empty(temporary.path()));
}

TEST(Starting, AnUnusableTmpdirIsNamed) {
  const TempDir temporary;
  const fs::path absent = temporary / "absent";
  EXPECT_THAT(failure_of("redis-server", "TMPDIR=" + absent.string()), HasSubstr("check TMPDIR"));
}

TEST(Starting, TheDomainHasItsNameAndOptions) {
  const Sandbox box({.domain = "shop", .domain_options = {.default_policy = Policy::ttl(1h)}});
  EXPECT_EQ(box.domain().name(), "shop");
  EXPECT_EQ(box.domain().default_policy(), Policy::ttl(1h));
}

}  // namespace
}  // namespace tenure::test
