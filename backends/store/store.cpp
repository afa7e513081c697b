#include <tenure/store.h>

#include <absl/strings/escaping.h>

#include <array>

namespace tenure {
namespace {

[[noreturn]] void throw_failure(const Command& command, std::string_view error) {
  constexpr size_t longest_key_shown = 200;
  std::string message(info(command.op).name);
  if (!command.args.empty()) {
    const std::string key(command.args[0].substr(0, longest_key_shown));
    message += " '" + absl::Utf8SafeCHexEscape(key) + "'";
  }
  message.append(": ").append(error);
  if (error.starts_with("WRONGTYPE")) throw TypeError(message);
  throw InvalidArgument(message);
}

// Runs one command straight from the caller's text, with no Batch to build.
template <class... Args>
Replies run_one(Store& store, Op op, Args... args) {
  const std::array<std::string_view, sizeof...(Args)> views{args...};
  const Command command{op, views};
  return store.run({{}, {&command, 1}});
}

}  // namespace

Replies::Replies(Store& store, const BatchView& batch) {
  store.execute(batch, *this);
  if (failed_guard_ >= batch.guards.size() || (!failed_guard_ && size_ > batch.commands.size())) {
    throw OutcomeUnknown("the store's answer does not fit the batch");
  }
  if (size_ == 0 || replies_[size_ - 1].kind() != Reply::Kind::error) return;
  throw_failure(failed_guard_ ? batch.guards[*failed_guard_].read : batch.commands[size_ - 1],
                replies_[size_ - 1].text());
}

void Store::backup(const std::string& /*directory*/) {
  throw InvalidArgument(
      "only a memory: or rocksdb: store can write a backup; for a Redis server use BGSAVE or "
      "redis-cli --rdb");
}

std::optional<std::string> Store::get(std::string_view key) {
  const Replies replies = run_one(*this, Op::get, key);
  if (replies[0].is_nil()) return std::nullopt;
  return std::optional<std::string>(std::in_place, replies[0].text());
}

void Store::set(std::string_view key, std::string_view value) {
  run_one(*this, Op::set, key, value);
}

void Store::set(std::string_view key, std::string_view value, Lifetime lifetime) {
  call(Op::set, Borrowed{key}, Borrowed{value}, "PX", lifetime.millis().count());
}

int64_t Store::increment(std::string_view key, int64_t by) {
  return call(Op::incrby, key, by)[0].integer();
}

bool Store::contains(std::string_view key) {
  return run_one(*this, Op::exists, key)[0].integer() != 0;
}

bool Store::erase(std::string_view key) {
  return run_one(*this, Op::unlink, key)[0].integer() != 0;
}

bool Store::expire(std::string_view key, Lifetime lifetime) {
  return call(Op::pexpire, key, lifetime.millis().count())[0].integer() != 0;
}

bool Store::expire_at(std::string_view key, TimePoint deadline) {
  return call(Op::pexpireat, key, deadline.time_since_epoch().count())[0].integer() != 0;
}

bool Store::persist(std::string_view key) {
  return run_one(*this, Op::persist, key)[0].integer() != 0;
}

KeyTtl Store::ttl(std::string_view key) {
  const int64_t left = run_one(*this, Op::pttl, key)[0].integer();
  if (left == -2) return {KeyTtl::State::absent};
  if (left == -1) return {KeyTtl::State::no_deadline};
  return {KeyTtl::State::expiring, Millis(left)};
}

}  // namespace tenure
