#include "support/redis_server.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <hiredis.h>

#include <cstdlib>
#include <fstream>
#include <memory>
#include <span>
#include <stdexcept>

#include "support/loopback.h"

namespace tenure::test {
namespace {

constexpr const char* advance_script = R"lua(#!lua flags=allow-oom,allow-cross-slot-keys
local step = tonumber(ARGV[1])
for _, key in ipairs(redis.call('KEYS', '*')) do
  if key:sub(-5) == '}:due' and redis.call('TYPE', key).ok == 'zset' then
    for _, member in ipairs(redis.call('ZRANGE', key, 0, -1)) do
      redis.call('ZINCRBY', key, string.format('%d', -step), member)
    end
  end
  local deadline = redis.call('PEXPIRETIME', key)
  if deadline > 0 then redis.call('PEXPIREAT', key, string.format('%d', deadline - step)) end
end
)lua";

bool variable_is(const char* name, std::string_view value) {
  const char* actual = std::getenv(name);
  return actual != nullptr && actual == value;
}

void flatten(const redisReply& reply, std::vector<std::string>& into) {
  if (reply.type == REDIS_REPLY_ERROR) throw std::runtime_error(reply.str);
  if (reply.type == REDIS_REPLY_INTEGER) into.push_back(std::to_string(reply.integer));
  if (reply.str != nullptr) into.emplace_back(reply.str, reply.len);
  for (const redisReply* item : std::span(reply.element, reply.elements)) flatten(*item, into);
}

}  // namespace

bool RedisServer::installed() {
  static const bool found = run({"redis-server", "--version"}).status == 0;
  if (!found && (variable_is("CI", "true") || variable_is("TENURE_REQUIRE_SERVERS", "1"))) {
    throw std::runtime_error("redis-server is not on PATH, and this run may not skip its tests");
  }
  return found;
}

RedisServer& RedisServer::shared() {
  static RedisServer server;
  [[maybe_unused]] static const auto reply = server.command({"DEBUG", "SET-ACTIVE-EXPIRE", "0"});
  return server;
}

RedisServer::RedisServer(RedisServerOptions options) : options_(std::move(options)) {
  // Another program may take a free port before the server does.
  for (int tries_left = options_.tcp ? 5 : 1; tries_left > 0; --tries_left) {
    if (options_.tcp) port_ = Listener().port();
    if (try_to_start()) return;
  }
  throw std::runtime_error("redis-server did not start:\n" + log_);
}

bool RedisServer::try_to_start() {
  // A Sentinel keeps its state in this file.
  const std::string config = directory_ / "redis.conf";
  std::ofstream(config) << absl::StrCat(
      "bind 127.0.0.1\n", options_.tls ? "port 0\ntls-port " : "port ", port_, "\nunixsocket \"",
      socket_path(), "\"\ndir \"", directory_.path().string(),
      "\"\nsave \"\"\nenable-debug-command local\n", absl::StrJoin(options_.config, "\n"), "\n");
  std::vector<std::string> command{"redis-server", config};
  if (options_.sentinel) command.emplace_back("--sentinel");
  Process& server = process_.emplace(command);
  // The first letter's case depends on the version and on the kind of socket.
  if (server.wait_for_output(options_.sentinel ? "+monitor" : "eady to accept connections"))
    return true;
  log_ = server.out() + server.err();
  return false;
}

void RedisServer::start() {
  if (!try_to_start()) throw std::runtime_error("redis-server did not start again:\n" + log_);
}

void RedisServer::restart() {
  command({"SAVE"});
  stop();
  start();
}

std::string RedisServer::url() const {
  return options_.tcp ? absl::StrCat("redis://127.0.0.1:", port_) : "redis+unix:" + socket_path();
}

std::vector<std::string> RedisServer::command(const std::vector<std::string>& words) const {
  const std::unique_ptr<redisContext, decltype(&redisFree)> context(
      redisConnectUnix(socket_path().c_str()), redisFree);
  if (context->err != 0) throw std::runtime_error(context->errstr);
  std::vector<const char*> starts;
  std::vector<size_t> sizes;
  for (const std::string& word : words) {
    starts.push_back(word.data());
    sizes.push_back(word.size());
  }
  const std::unique_ptr<void, decltype(&freeReplyObject)> reply(
      redisCommandArgv(context.get(), static_cast<int>(words.size()), starts.data(), sizes.data()),
      freeReplyObject);
  if (!reply) throw std::runtime_error(context->errstr);
  std::vector<std::string> texts;
  flatten(*static_cast<const redisReply*>(reply.get()), texts);
  return texts;
}

std::string RedisServer::info(const std::string& field) const {
  const std::string all = command({"INFO", "everything"}).at(0);
  const size_t line = all.find("\n" + field + ":");
  if (line == std::string::npos) return "";
  const size_t start = line + field.size() + 2;
  return all.substr(start, all.find('\r', start) - start);
}

void RedisServer::advance(Millis step) const {
  command({"EVAL", advance_script, "0", std::to_string(step.count())});
}

}  // namespace tenure::test
