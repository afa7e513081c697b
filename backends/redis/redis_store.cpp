#include "redis/redis_store.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace tenure::redis {
namespace {

using Access = BatchScript::Access;
using std::chrono::steady_clock;

// Where the server will not block, a list is looked at this often, after a few quicker looks.
constexpr Millis longest_poll_interval{25};

// SCAN drops the expired keys that it meets. Inside a script nothing else changes their number.
constexpr std::string_view expiry_script = R"lua(#!lua flags=no-writes
local before = redis.call('DBSIZE')
local cursor = redis.call('SCAN', ARGV[1], 'COUNT', ARGV[2])[1]
return {cursor, before - redis.call('DBSIZE')}
)lua";

// Whether the batch is one command that needs nothing of the script.
bool can_go_alone(const BatchView& batch, Access access) {
  return batch.guards.empty() && batch.commands.size() == 1 &&
         batch.commands[0].relative_times == 0 && info(batch.commands[0].op).effect == access;
}

}  // namespace

void RedisStore::execute(const BatchView& batch, const Routing& routing, Replies& replies) {
  const Access access = access_for(batch);
  if (batch.guards.empty() && batch.commands.empty()) {
    replies.start(0);
  } else if (can_go_alone(batch, access)) {
    Words words{info(batch.commands[0].op).name};
    for (const std::string_view arg : batch.commands[0].args) words.add(arg);
    client().exchange({.words = words, .effect = effect_of(access), .preface = routing.preface},
                      replies);
  } else if (access != Access::reads || !routing.keys.empty() ||
             !wide_reads_.try_run(client(), batch, replies)) {
    script_.run(batch, access, routing, replies);
  }
}

void RedisStore::wait_until(std::string_view key, Deadline deadline, const std::stop_token& stop) {
  // Moving the first element to where it is changes nothing. Yet Redis counts it as growth, and
  // refuses it on a replica or when memory is full.
  const std::string seconds =
      std::to_string((deadline - steady_clock::now()) / std::chrono::seconds(1) + 1);
  if (settings().read_only ||
      !client().block({"BLMOVE", key, key, "LEFT", "LEFT", seconds}, deadline, stop)) {
    poll_list(key, deadline, stop);
  }
}

ExpiryStep RedisStore::expire_step(size_t limit) {
  if (settings().read_only || limit == 0) return {};
  Replies replies;
  const auto [cursor, removed] = ask_for_two(
      {"EVAL", expiry_script, "0", std::to_string(expiry_cursor_), scan_count(limit)}, replies);
  expiry_cursor_ = to_number(cursor.text());
  return {static_cast<size_t>(removed.integer()), cursor.text() != "0"};
}

StoreStats RedisStore::stats() {
  Replies replies;
  const std::string_view report =
      client().ask({"INFO", "stats", "memory", "persistence"}, replies).text();
  const auto if_any = [&](const std::string& name) -> std::optional<uint64_t> {
    const uint64_t number = to_number(info_field(report, name));
    return number != 0 ? std::optional(number) : std::nullopt;
  };
  StoreStats stats{.expired = if_any("expired_keys").value_or(0),
                   .memory = if_any("used_memory"),
                   .max_memory = if_any("maxmemory"),
                   .disk = if_any("aof_current_size")};
  stats.keys = client().ask({"DBSIZE"}, replies).integer();
  return stats;
}

void RedisStore::require_no_eviction() {
  Replies replies;
  const std::string_view report = client().ask({"INFO", "memory"}, replies).text();
  const std::string policy(info_field(report, "maxmemory_policy"));
  if (to_number(info_field(report, "maxmemory")) == 0 || policy == "noeviction") return;
  throw InvalidArgument(client().address().describe() + " may evict keys (its policy is " + policy +
                        "), which would tear objects apart: set maxmemory-policy to noeviction");
}

void RedisStore::poll_list(std::string_view key, Deadline deadline, const std::stop_token& stop) {
  const Words length{"LLEN", key};
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  Millis interval{1};
  while (!stop.stop_requested() && steady_clock::now() < deadline) {
    Replies replies;
    client().exchange({length}, replies);
    if (replies[0].integer() > 0) return;
    const Deadline next_look = std::min<Deadline>(deadline, steady_clock::now() + interval);
    stopped.wait_until(lock, stop, next_look, [] { return false; });
    interval = std::min(2 * interval, longest_poll_interval);
  }
}

std::optional<uint64_t> RedisStore::replication_offset() {
  Replies replies;
  const std::string_view report = client().ask({"INFO", "replication"}, replies).text();
  if (info_field(report, "master_link_status") == "down") return std::nullopt;
  return to_number(info_field(report, "master_repl_offset"));
}

}  // namespace tenure::redis
