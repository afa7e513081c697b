// Store's commands on collections of 10 and 1M elements, and strings of 8 bytes to 1 MB under
// uniform and skewed keys. Each counter is the microseconds of one call.

#include <absl/random/zipf_distribution.h>
#include <absl/strings/str_split.h>

#include <random>
#include <thread>

#include "survey.h"
#include "workload.h"

namespace tenure::bench {
namespace {

// Commands that leave the sizes as they were. "@" is a member and "#" its index; "h", "l", "s", "z"
// and "b" are a hash, a list, a set, a sorted set and a string, and "few" is a set of ten.
struct Row {
  const char* name;
  const char* commands;
};

constexpr std::array rows{
    Row{"hget", "HGET h @"},
    Row{"hset", "HDEL h @;HSET h @ 1"},
    Row{"hincrby", "HINCRBY h @ 1"},
    Row{"hrandfield", "HRANDFIELD h 3"},
    Row{"hscan", "HSCAN h 0 COUNT 10"},
    Row{"queue", "LPOP l;RPUSH l @"},
    Row{"lindex", "LINDEX l #"},
    Row{"lset", "LSET l # @"},
    Row{"lrange", "LRANGE l # #"},
    Row{"ltrim", "RPUSH l @;LTRIM l 1 -1"},
    Row{"lmove", "LMOVE l l LEFT RIGHT"},
    Row{"lrem_near_end", "LPUSH l new;LINSERT l AFTER new new;LREM l 2 new"},
    Row{"lrem_anywhere", "LSET l # new;LREM l 1 new;RPUSH l @"},
    Row{"sismember", "SISMEMBER s @"},
    Row{"sadd", "SREM s @;SADD s @"},
    Row{"srandmember", "SRANDMEMBER s"},
    Row{"sinter", "SINTER s few"},
    Row{"sdiff", "SDIFF few s"},
    Row{"zscore", "ZSCORE z @"},
    Row{"zadd", "ZREM z @;ZADD z # @"},
    Row{"zrank", "ZRANK z @"},
    Row{"zrange", "ZRANGE z # #"},
    Row{"zcount", "ZCOUNT z 0 #"},
    Row{"zrangebyscore", "ZRANGEBYSCORE z # +inf LIMIT 0 5"},
    Row{"zpopmin", "ZADD z -1 new;ZPOPMIN z"},
    Row{"zinter", "ZINTER 2 z few"},
    Row{"getrange", "GETRANGE b # #"},
    Row{"setrange", "SETRANGE b # x"},
    Row{"setbit", "SETBIT b # 1"},
    Row{"bitcount", "BITCOUNT b"},
    Row{"rename", "RENAME h other;RENAME other h"},
    Row{"expire", "EXPIRE z 1000;PERSIST z"},
};

void fill(Store& store, size_t size) {
  for (size_t first = 0; first < size; first += 1000) {
    std::vector<std::string> members;
    std::vector<std::string> fields;
    std::vector<std::string> scored;
    for (size_t i = first; i < std::min(size, first + 1000); ++i) {
      members.push_back(Workload::key(i));
      fields.insert(fields.end(), {members.back(), "1"});
      scored.insert(scored.end(), {std::to_string(i), members.back()});
    }
    store.call(Op::hset, "h", fields);
    store.call(Op::rpush, "l", members);
    store.call(Op::sadd, "s", members);
    store.call(Op::zadd, "z", scored);
  }
  for (size_t i = 0; i < 10; ++i) store.call(Op::sadd, "few", Workload::key(i));
  store.set("b", std::string(size, 'x'));
}

double time_row(Store& store, const Row& row, size_t size) {
  constexpr size_t draws = 20'000;
  std::mt19937_64 random(size);
  std::vector<std::pair<std::string, std::string>> places(draws);
  for (auto& [index, member] : places) {
    const size_t number = random() % size;
    index = std::to_string(number);
    member = Workload::key(number);
  }
  std::vector<std::pair<Op, std::vector<std::string>>> commands;
  for (const auto command : absl::StrSplit(row.commands, ';')) {
    std::vector<std::string> words = absl::StrSplit(command, ' ');
    commands.emplace_back(std::ranges::find(command_table, words[0], &CommandInfo::name)->op,
                          std::vector(words.begin() + 1, words.end()));
  }
  std::vector<std::string_view> args;
  return median_micros([&, draw = size_t{0}]() mutable {
    const auto& [index, member] = places[++draw % draws];
    Batch batch;
    for (const auto& [op, words] : commands) {
      args.clear();
      for (const std::string& word : words) {
        const std::string& arg = word == "#" ? index : word;
        args.emplace_back(word == "@" ? member : arg);
      }
      batch.add(op, args);
    }
    store.run(batch);
  });
}

void survey_commands(const Site& site, size_t size, benchmark::UserCounters& counters) {
  const auto store = Store::open(site.url());
  fill(*store, size);
  for (const Row& row : rows) counters[row.name] = time_row(*store, row, size);
}

// The mean time for each call while `threads` threads make them, so that pauses count.
double time_keys(const std::vector<std::string>& keys, size_t threads,
                 const std::function<void(const std::string&)>& call) {
  constexpr std::chrono::milliseconds span(60);
  std::atomic<size_t> calls = 0;
  const auto start = std::chrono::steady_clock::now();
  std::vector<std::jthread> running;
  running.reserve(threads);
  for (size_t thread = 0; thread < threads; ++thread) {
    running.emplace_back([&, first = thread * keys.size() / threads](const std::stop_token& stop) {
      size_t done = 0;
      while (!stop.stop_requested()) call(keys[(first + done++) % keys.size()]);
      calls += done;
    });
  }
  std::this_thread::sleep_for(span);
  for (std::jthread& thread : running) thread.request_stop();
  running.clear();
  return micros_since(start) / static_cast<double>(calls);
}

void survey_strings(const Site& site, size_t bytes, benchmark::UserCounters& counters) {
  const auto store = Store::open(site.url());
  const size_t count = std::min<size_t>(10'000, (size_t{64} << 20U) / bytes);
  const std::string value(bytes, 'v');
  for (size_t i = 0; i < count; ++i) store->set(Workload::key(i), value);
  std::mt19937_64 random(bytes);
  absl::zipf_distribution<size_t> skew(count - 1, 1.1);
  std::vector<std::string> uniform(100'000);
  std::vector<std::string> skewed(uniform.size());
  for (std::string& key : uniform) key = Workload::key(random() % count);
  for (std::string& key : skewed) key = Workload::key(skew(random));
  const auto get = [&](const std::string& key) { store->get(key); };
  const auto set = [&](const std::string& key) { store->set(key, value); };
  time_keys(uniform, 2, get);  // Opens the second connection, and sizes its buffers.
  for (const size_t threads : {1, 2}) {
    const std::string suffix = threads == 1 ? "" : "_2_threads";
    counters["get" + suffix] = time_keys(uniform, threads, get);
    counters["get_skewed" + suffix] = time_keys(skewed, threads, get);
    counters["set" + suffix] = time_keys(uniform, threads, set);
    counters["set_skewed" + suffix] = time_keys(skewed, threads, set);
  }
}

[[maybe_unused]] const bool registered = [] {
  for (const std::string backend : {"memory", "rocksdb", "attached", "served", "redis"}) {
    for (const size_t size : {10, 1'000'000}) {
      add_survey("commands", backend, size, survey_commands);
    }
    for (const size_t bytes : {8, 1000, 30'000, 1'000'000}) {
      add_survey("strings", backend, bytes, survey_strings);
    }
  }
  return true;
}();

}  // namespace
}  // namespace tenure::bench
