#include <absl/strings/numbers.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>

#include "redis/batch_script.h"
#include "redis/client.h"
#include "redis/open.h"

namespace tenure::redis {
namespace {

using Access = BatchScript::Access;
using std::chrono::steady_clock;

// A wait may return early, and this keeps its deadline from overflowing.
constexpr Millis longest_wait = std::chrono::hours(1);
// Where the server will not block, a list is looked at this often, after a few quicker looks.
constexpr Millis longest_poll_interval{25};
// Redis overflows on a larger COUNT.
constexpr size_t largest_scan = 100'000'000;

// SCAN drops the expired keys that it meets. Inside a script nothing else changes their number.
constexpr std::string_view expiry_script = R"lua(#!lua flags=no-writes
local before = redis.call('DBSIZE')
local cursor = redis.call('SCAN', ARGV[1], 'COUNT', ARGV[2])[1]
return {cursor, before - redis.call('DBSIZE')}
)lua";

Access access_for(const BatchView& batch) {
  for (const Guard& guard : batch.guards) {
    if (info(guard.read.op).effect != Access::reads) {
      throw InvalidArgument("a guard must only read, and " + std::string(info(guard.read.op).name) +
                            " writes");
    }
  }
  Access access = Access::reads;
  for (const Command& command : batch.commands) access = std::max(access, info(command.op).effect);
  return access == Access::grows && batch.frees_memory ? Access::writes : access;
}

bool can_go_alone(const BatchView& batch, Access access) {
  return batch.guards.empty() && batch.commands.size() == 1 &&
         batch.commands[0].relative_times == 0 && info(batch.commands[0].op).effect == access;
}

uint64_t to_number(std::string_view text) {
  uint64_t number = 0;
  return absl::SimpleAtoi({text.data(), text.size()}, &number) ? number : 0;
}

// The value on the line "name:value" of an INFO reply.
std::string_view info_field(std::string_view report, const std::string& name) {
  const size_t line = report.find("\n" + name + ":");
  if (line == std::string_view::npos) return {};
  report.remove_prefix(line + name.size() + 2);
  return report.substr(0, report.find('\r'));
}

class RedisStore final : public Store {
 public:
  explicit RedisStore(const Options& options)
      : Store(options.settings), client_(options), script_(client_) {}

  void execute(const BatchView& batch, Replies& replies) override {
    const Access access = access_for(batch);
    if (access != Access::reads && settings().read_only) {
      throw StorageError(client_.address().describe() + " was opened read-only");
    }
    if (batch.guards.empty() && batch.commands.empty()) {
      replies.start(0);
    } else if (can_go_alone(batch, access)) {
      Words words{info(batch.commands[0].op).name};
      for (const std::string_view arg : batch.commands[0].args) words.add(arg);
      client_.exchange({words, effect_of(access)}, replies);
    } else {
      script_.run(batch, access, replies);
    }
  }

  void wait(std::string_view key, Millis timeout, const std::stop_token& stop) override {
    if (timeout <= Millis(0) || stop.stop_requested()) return;
    timeout = std::min(timeout, longest_wait);
    const Deadline deadline = steady_clock::now() + timeout;
    // Moving the first element to where it is changes nothing. Yet Redis counts it as growth, and
    // refuses it on a replica or when memory is full.
    const std::string seconds = std::to_string(timeout.count() / 1000 + 1);
    if (settings().read_only ||
        !client_.block({"BLMOVE", key, key, "LEFT", "LEFT", seconds}, deadline, stop)) {
      poll_list(key, deadline, stop);
    }
  }

  ScanPage scan(std::string_view cursor, std::string_view pattern, size_t count) override {
    Replies replies;
    const auto [next, keys] = ask_for_two(
        {"SCAN", cursor.empty() ? "0" : cursor, "MATCH", pattern, "COUNT", scan_count(count)},
        replies);
    ScanPage page;
    if (next.text() != "0") page.cursor = next.text();
    page.keys.reserve(keys.items().size());
    for (const Reply& key : keys.items()) page.keys.emplace_back(key.text());
    return page;
  }

  TimePoint now() override {
    Replies replies;
    const auto [seconds, micros] = ask_for_two({"TIME"}, replies);
    return TimePoint(Millis(to_number(seconds.text()) * 1000 + to_number(micros.text()) / 1000));
  }

  ExpiryStep expire_step(size_t limit) override {
    if (settings().read_only || limit == 0) return {};
    Replies replies;
    const auto [cursor, removed] = ask_for_two(
        {"EVAL", expiry_script, "0", std::to_string(expiry_cursor_), scan_count(limit)}, replies);
    expiry_cursor_ = to_number(cursor.text());
    return {static_cast<size_t>(removed.integer()), cursor.text() != "0"};
  }

  StoreStats stats() override {
    Replies replies;
    const std::string_view report = client_.ask({"INFO", "stats"}, replies).text();
    StoreStats stats;
    stats.expired = to_number(info_field(report, "expired_keys"));
    stats.keys = client_.ask({"DBSIZE"}, replies).integer();
    return stats;
  }

  void require_no_eviction() override {
    Replies replies;
    const std::string_view report = client_.ask({"INFO", "memory"}, replies).text();
    const std::string policy(info_field(report, "maxmemory_policy"));
    if (to_number(info_field(report, "maxmemory")) == 0 || policy == "noeviction") return;
    throw InvalidArgument(client_.address().describe() + " may evict keys (its policy is " +
                          policy +
                          "), which would tear objects apart: set maxmemory-policy to noeviction");
  }

 private:
  static std::string scan_count(size_t count) {
    return std::to_string(std::clamp<size_t>(count, 1, largest_scan));
  }

  std::pair<Reply, Reply> ask_for_two(const Words& words, Replies& replies) {
    const std::span<const Reply> items = client_.ask(words, replies).items();
    if (items.size() != 2) throw Unavailable(client_.address().describe() + " gave a bad reply");
    return {items[0], items[1]};
  }

  void poll_list(std::string_view key, Deadline deadline, const std::stop_token& stop) {
    const Words length{"LLEN", key};
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    Millis interval{1};
    while (!stop.stop_requested() && steady_clock::now() < deadline) {
      Replies replies;
      client_.exchange({length}, replies);
      if (replies[0].integer() > 0) return;
      const Deadline next_look = std::min<Deadline>(deadline, steady_clock::now() + interval);
      stopped.wait_until(lock, stop, next_look, [] { return false; });
      interval = std::min(2 * interval, longest_poll_interval);
    }
  }

  Client client_;
  BatchScript script_;
  std::atomic<uint64_t> expiry_cursor_ = 0;
};

}  // namespace

std::shared_ptr<Store> open(const Options& options) {
  return std::make_shared<RedisStore>(options);
}

}  // namespace tenure::redis
