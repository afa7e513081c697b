// What the commands show while they wait for a store.

#include <tenure/server.h>
#include <tenure/tenure.h>

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <thread>

#include "cli_test.h"

namespace tenure::test {
namespace {

// The far end of a terminal.
class Screen {
 public:
  Screen() : fd_(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)) {
    if (fd_ < 0 || grantpt(fd_) != 0 || unlockpt(fd_) != 0) throw std::runtime_error("no terminal");
  }
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen() { close(fd_); }

  std::string device() const { return ptsname(fd_); }

  const std::string& text() {
    std::array<char, 256> block{};
    for (ssize_t size = 0; (size = read(fd_, block.data(), block.size())) > 0;) {
      text_.append(block.data(), size);
    }
    return text_;
  }

 private:
  int fd_;
  std::string text_;
};

using LongWork = CliTest;

TEST_F(LongWork, ShowsActivityOnlyOnATerminalAndErasesIt) {
  Process server({TENURE_COMMAND, "--url", "rocksdb:data", "serve", "--socket", "socket"},
                 {.directory = directory.path()});
  ASSERT_TRUE(server.wait_for_output("Serving"));
  url = "rocksdb:data?timeout=60s";
  output({"set", "s/a", "[1]"});
  const ProcessOptions options{.environment = {"TENURE_URL=" + url}, .directory = directory.path()};
  for (const auto& [command, activity] :
       std::vector<std::pair<std::string, std::string>>{{"gc", "collecting garbage ("},
                                                        {"check", "checking ("},
                                                        {"ls -l s", "listing ("},
                                                        {"backup $$", "backing up ("}}) {
    Screen screen;
    server.signal(SIGSTOP);
    Process unseen({"sh", "-c", "exec \"$0\" " + command, TENURE_COMMAND}, options);
    Process seen({"sh", "-c", "exec \"$0\" " + command + " 2>" + screen.device(), TENURE_COMMAND},
                 options);
    EXPECT_TRUE(eventually([&] { return screen.text().find(activity) != std::string::npos; }))
        << command;
    server.signal(SIGCONT);
    EXPECT_EQ(seen.wait().status, 0) << screen.text();
    EXPECT_TRUE(eventually([&] { return screen.text().ends_with("\r\x1b[K"); })) << command;
    EXPECT_EQ(unseen.wait().err, "");
  }
}

TEST_F(LongWork, OnAWholeDomainCountsKeys) {
  // Each page of a scan reads the clock, so the work lasts until it has been seen.
  struct SlowClock final : Clock {
    TimePoint now() const override {
      if (is_slow) std::this_thread::sleep_for(Millis(100));
      return TimePoint(Millis(1));
    }
    std::atomic<bool> is_slow = false;
  };
  const auto clock = std::make_shared<SlowClock>();
  const auto store = Store::open("memory:?active_expiry=off", {.clock = clock});
  const Server server(store);
  url = server.url();
  output({"set", "s/a", "1"});
  for (int i = 0; i < 50'000; ++i) store->set("tenure:{default:s}:other" + std::to_string(i), "");
  for (const std::string command : {"gc", "check"}) {
    Screen screen;
    clock->is_slow = true;
    Process seen({"sh", "-c", "exec \"$0\" " + command + " 2>" + screen.device(), TENURE_COMMAND},
                 {.environment = {"TENURE_URL=" + url}, .directory = directory.path()});
    EXPECT_TRUE(eventually([&] { return screen.text().find(" keys") != std::string::npos; }));
    clock->is_slow = false;
    EXPECT_EQ(seen.wait().status, 0) << screen.text();
  }
}

}  // namespace
}  // namespace tenure::test
