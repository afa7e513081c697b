#include <gtest/gtest.h>
#include <tenure/store.h>

#include "support/process.h"
#include "support/reply_text.h"
#include "support/temp_dir.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

std::string refusal_of(const std::string& url, const StoreOptions& options = {}) {
  return message_of<InvalidArgument>([&] { Store::open(url, options); });
}

void expect_refused(const std::string& url, const char* cause) {
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, cause, refusal_of(url)) << url;
}

TEST(Urls, MemoryStoresAreSharedOnlyByName) {
  const auto unnamed = Store::open("memory:");
  const auto named = Store::open("memory:shared");
  unnamed->set("k", "unnamed");
  named->set("k", "named");
  EXPECT_EQ(Store::open("memory:")->get("k"), std::nullopt);
  EXPECT_EQ(Store::open("memory:other")->get("k"), std::nullopt);
  EXPECT_EQ(Store::open(" MEMORY://shared\n")->get("k"), "named");
}

TEST(Urls, AnOptionWithoutItsQuestionMarkIsNotTakenForAPath) {
  const TempDir directory;
  expect_refused("rocksdb:" + directory.path().string() + "/data&sync=always", "no '?'");
  EXPECT_TRUE(std::filesystem::is_empty(directory.path()));
}

TEST(Urls, OptionsBecomeSettings) {
  const auto store =
      Store::open("memory:?active_expiry=off&expiry_interval=1m%2030s&expiry_step_size=7&");
  EXPECT_FALSE(store->settings().active_expiry);
  EXPECT_EQ(store->settings().expiry_interval, 90s);
  EXPECT_EQ(store->settings().expiry_step_size, 7U);
}

TEST(Urls, PathsWorkAsPeopleTypeThem) {
  const TempDir home;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"./my data", "my data"},
      {"100% [new] #1+é@x", "100% [new] #1+é@x"},
      {"what%3F?sync=always", "what?"},
      {"//./slashes", "slashes"},
      {"~/tilde", "tilde"},
      {"//" + (home / "a@b").string(), "a@b"}};
  for (const auto& [typed, meant] : cases) {
    const std::string url = "rocksdb:" + typed;
    Process child([&] { return Store::open(url) ? 0 : 1; },
                  {.environment = {"HOME=" + home.path().string()}, .directory = home.path()});
    EXPECT_EQ(child.wait().err, "");
    EXPECT_TRUE(is_directory(home / meant)) << typed;
  }
}

TEST(Urls, ABadOptionIsNamed) {
  const TempDir directory;
  const std::string disk = "rocksdb:" + (directory / "data").string();
  const std::string socket = "redis+unix:" + (directory / "absent.sock").string();
  expect_refused("memory:?colour=red", "'colour'");
  expect_refused("memory:?sync=always", "'sync'");
  expect_refused("memory:?read_only", "'read_only'");
  expect_refused("memory:?read_only=maybe", "'read_only'");
  expect_refused("memory:?read_only=true&read_only=false", "twice");
  expect_refused("memory:?expiry_interval=5", "'expiry_interval'");
  expect_refused("memory:?expiry_interval=0s", "'expiry_interval'");
  expect_refused("memory:?expiry_step_size=0", "'expiry_step_size'");
  expect_refused(disk + "?sync=sometimes", "'sync'");
  expect_refused(disk + "?idle_connections=1", "'idle_connections'");
  expect_refused(socket + "?sync=always", "'sync'");
  expect_refused(socket + "?db=-1", "'db'");
  EXPECT_NE(refusal_of(socket, {.clock = std::make_shared<ManualClock>()}).find("clock"),
            std::string::npos);
  EXPECT_TRUE(is_empty(directory.path()));
}

TEST(Urls, AMalformedUrlIsRefusedWithItsCause) {
  expect_refused("", "no scheme");
  expect_refused("./data", "no scheme");
  expect_refused("postgres://", "'postgres'");
  expect_refused("rocksdb:", "no path");
  expect_refused("rocksdb:a%00b", "NUL");
  expect_refused("redis:", "malformed");
  expect_refused("redis://", "no host");
  expect_refused("redis://127.0.0.1:65536", "port");
  expect_refused("redis://127.0.0.1:0", "port");
}

TEST(Urls, NoMessageShowsAPasswordHoweverItIsMistyped) {
  // Port 0 is refused before any connection is tried.
  for (const char* url :
       {"redis://u:secret@127.0.0.1:0", "redis://u:a/secret@127.0.0.1:0", "redis://u:secret",
        "redis://u:a@secret@127.0.0.1:0", "redis://127.0.0.1:0?secret@127.0.0.1:0",
        "redis://127.0.0.1:0/secret@127.0.0.1:0", "redis://u:a#secret@127.0.0.1:0",
        "redis://u:secret %zz@127.0.0.1:0", "redis:u:secret@127.0.0.1:0", "secret@127.0.0.1:0",
        "reddis://u:secret@127.0.0.1:0", "redis+unix:u:secret@/absent",
        "redis+unix:/absent?password=secret", "redis+unix://u:a?secret@/absent",
        "redis+unix://u:secret/absent", "memory://u:secret@name",
        "redis://127.0.0.1,password=secret:0", "redis+unix:/absent&password=secret",
        "redis+unix:/absent?timeout=5s;Password=secret"}) {
    const std::string message = refusal_of(url);
    EXPECT_EQ(message.find("secret"), std::string::npos) << message;
    EXPECT_EQ(message.find("nothing was thrown"), std::string::npos) << url;
  }
}

}  // namespace
}  // namespace tenure::test
