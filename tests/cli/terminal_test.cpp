// What the commands show while they wait for a store.

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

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

}  // namespace
}  // namespace tenure::test
