#include "testing/site.h"

#include "layout/text.h"
#include "runtime/worker.h"
#include "testing/scratch.h"
#include "testing/shifted_time.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <atomic>
#include <system_error>
#include <thread>

namespace tenure::engine {
namespace {

// Generous, for a loaded machine. A server that cannot start says so by ending.
constexpr Millis longest_start{30'000};
constexpr Millis start_poll_interval{2};

std::string url_of(std::string_view scheme, const std::filesystem::path& path) {
  return cat(scheme, ":",
             absl::StrReplaceAll(path.string(), {{"%", "%25"}, {"?", "%3F"}, {"=", "%3D"}}));
}

// A store on a manual clock. It stays open, so every later open of its URL joins it, clock and all.
class EmbeddedSite final : public Site {
 public:
  explicit EmbeddedSite(std::string url, std::unique_ptr<Scratch> scratch = nullptr)
      : scratch_(std::move(scratch)),
        url_(std::move(url)),
        store_(Store::open(url_, {.clock = clock_})) {}

  const std::string& url() const override { return url_; }
  TimePoint now() const override { return clock_->now(); }

 private:
  void jump(Millis step) override { clock_->advance(step); }

  std::unique_ptr<Scratch> scratch_;
  std::string url_;
  std::shared_ptr<ManualClock> clock_ = std::make_shared<ManualClock>();
  std::shared_ptr<Store> store_;
};

class RedisSite final : public Site {
 public:
  explicit RedisSite(const std::string& program)
      : socket_(scratch_.socket_path("redis.sock")), url_(url_of("redis+unix", socket_)) {
    start(program);
    time_ = std::make_shared<ShiftedTime>(connect(program));
  }

  const std::string& url() const override { return url_; }
  TimePoint now() const override { return time_->now(); }
  std::shared_ptr<Store> adopt(std::shared_ptr<Store> opened) override {
    return shifted_store(opened, time_);
  }

 private:
  void jump(Millis step) override { time_->advance(step); }

  void start(const std::string& program) {
    try {
      // One database, since time passes in only one.
      scratch_.start({program, "--port", "0", "--unixsocket", socket_, "--dir",
                      scratch_.directory(), "--save", "", "--databases", "1"});
    } catch (const std::system_error& error) {
      throw Unavailable(cat("cannot run '", program, "': ", error.code().message(),
                            "; put a redis-server on PATH, or name one in "
                            "SandboxOptions::redis_server"));
    }
  }

  std::shared_ptr<Store> connect(const std::string& program) {
    for (const SteadyTime end = steady_after(longest_start);;) {
      try {
        return Store::open(url_);
      } catch (const Unavailable&) {
        if (scratch_.program_is_running() && SteadyClock::now() < end) {
          std::this_thread::sleep_for(start_poll_interval);
          continue;
        }
        std::string output = scratch_.program_output();
        absl::StripAsciiWhitespace(&output);
        throw Unavailable(cat("'", program, "' did not start a Redis server",
                              output.empty() ? "" : ": ", output));
      }
    }
  }

  Scratch scratch_;
  std::string socket_;
  std::string url_;
  std::shared_ptr<ShiftedTime> time_;
};

}  // namespace

std::shared_ptr<Site> Site::make(const SandboxOptions& options) {
  if (options.backend == TestBackend::redis) {
    return std::make_shared<RedisSite>(options.redis_server);
  }
  if (options.backend == TestBackend::rocksdb) {
    auto scratch = std::make_unique<Scratch>();
    std::string url = url_of("rocksdb", scratch->directory() / "data");
    return std::make_shared<EmbeddedSite>(std::move(url), std::move(scratch));
  }
  static std::atomic<uint64_t> made = 0;
  return std::make_shared<EmbeddedSite>(cat("memory:tenure-sandbox-", ++made));
}

}  // namespace tenure::engine
